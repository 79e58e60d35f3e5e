/** An immutable `state` that is replaced on each change, as `useSyncExternalStore` requires. */
export class Observable<State> {
  #state: State;
  readonly #listeners = new Set<(state: State) => void>();

  constructor(state: State) {
    this.#state = state;
  }

  get state(): State {
    return this.#state;
  }

  /** Calls `listener` on each change, until the returned function is called. */
  readonly subscribe = (listener: (state: State) => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  protected publish(state: State): void {
    this.#state = state;
    for (const listener of [...this.#listeners]) listener(this.#state);
  }
}
