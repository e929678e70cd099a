/**
 * Six readers run the same code, so a state with two of them swapped behaves as the first does, with the two swapped.
 * Such states form a class, and the search keeps one of each: the one whose actors are in sorted order.
 *
 * An actor's number in a kept state is only its place in that order. So each move comes with `Places`, which
 * say where everybody goes, and a schedule is found by following the actors from place to place.
 * @module
 */
import type { Places, Stride, Symmetry, Turn } from "./system.js";

export interface Hop extends Turn, Stride {
  places: Places;
}

/** Who is in each place after a move. */
export function shuffled(actors: number[], places: Places): number[] {
  const after = [...actors];
  actors.forEach((actor, place) => (after[places[place]] = actor));
  return after;
}

const unmoved = (hops: Hop[]): number[] => Array.from(hops[0]?.places ?? [], (_, place) => place);

/** The real turns of a run that begins in a kept state. */
export function turnsFrom(hops: Hop[]): Turn[] {
  let actors = unmoved(hops);
  return hops.map(({ actor, choice, places }) => {
    const turn = { actor: actors[actor], choice };
    actors = shuffled(actors, places);
    return turn;
  });
}

/** The real turns of a run that ends in a kept state. It must begin in the first state, where any order is as good. */
export function turnsInto(hops: Hop[]): Turn[] {
  const actors = hops.reduce((before, { places }) => shuffled(before, places), unmoved(hops));
  return turnsFrom(hops).map(({ actor, choice }) => ({ actor: actors.indexOf(actor), choice }));
}

/** The same run from the first state, in which the actors of each team first move in the order of their numbers. */
export function inOrder({ teams }: Symmetry, turns: Turn[]): Turn[] {
  const movers = [...new Set(turns.map(({ actor }) => actor))];
  const names = new Map(
    teams.flatMap((team) => movers.filter((actor) => team.includes(actor)).map((actor, at) => [actor, team[at]])),
  );
  return turns.map(({ actor, choice }) => ({ actor: names.get(actor)!, choice }));
}
