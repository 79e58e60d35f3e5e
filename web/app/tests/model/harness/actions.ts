/** Actions that apply to every model. */
import type { NetworkState } from "./device.ts";
import type { Random } from "./random.ts";
import type { Simulation } from "./simulation.ts";

export const LINK_FAULTS: NetworkState[] = ["offline", "reset", "hang", "lose_responses"];

export async function reloadDevice({ simulation }: { simulation: Simulation }, random: Random) {
  const device = random.pickElement(simulation.devices);
  await device.reloadPage();
  return `${device.person.name} reloads`;
}

/** Gives a working link a fault, or restores a faulty one. */
export async function toggleLink({ simulation }: { simulation: Simulation }, random: Random) {
  const device = random.pickElement(simulation.devices);
  await device.setNetworkState(device.networkState === "up" ? random.pickElement(LINK_FAULTS) : "up");
  return `${device.person.name}'s link: ${device.networkState}`;
}
