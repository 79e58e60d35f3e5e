import { useId } from "react";

interface Props<Value> {
  label: string;
  options: [Value, string][];
}

interface ChipsProps<Value> extends Props<Value> {
  type: "radio" | "checkbox";
  selectedValues: Value[];
  onToggle: (value: Value) => void;
}

function Chips<Value extends string | number>({
  label,
  options,
  type,
  selectedValues,
  onToggle,
}: ChipsProps<Value>) {
  const name = useId();
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="chips">
        {options.map(([value, text]) => (
          <label className="chip" key={value}>
            <input
              type={type}
              name={name}
              checked={selectedValues.includes(value)}
              onChange={() => onToggle(value)}
            />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function RadioGroup<Value extends string>(
  props: Props<Value> & { value: Value; onChange: (value: Value) => void },
) {
  return <Chips {...props} type="radio" selectedValues={[props.value]} onToggle={props.onChange} />;
}

/** A multiple selection that requires at least one selected option. */
export function CheckboxGroup(
  props: Props<number> & { value: number[]; onChange: (value: number[]) => void },
) {
  const { value, onChange } = props;
  const toggleValue = (toggledValue: number) => {
    if (!value.includes(toggledValue)) onChange([...value, toggledValue]);
    else if (value.length > 1) onChange(value.filter((selectedValue) => selectedValue !== toggledValue));
  };
  return <Chips {...props} type="checkbox" selectedValues={value} onToggle={toggleValue} />;
}
