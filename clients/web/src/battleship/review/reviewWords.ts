import type { PlayerReview, Shot, ShotReview } from "../../gen/gridworks/game/v1/battleship_pb.js";
import { counted, percent } from "../../ui/words";

export function describeShot(
  { cell, hit, chance, bestCell, bestChance }: ShotReview,
  sunk?: Shot["ship"],
): string {
  const result = sunk ? `sank the ${sunk.name}` : hit ? "hit" : "missed";
  const verdict =
    percent(chance) === percent(bestChance)
      ? "No shot was better."
      : `The best shot was ${bestCell}, at ${percent(bestChance)}.`;
  return `${cell} ${result}, with a chance of ${percent(chance)}. ${verdict}`;
}

/** A player's hits in three parts, each to a tenth, which add up as they are shown. */
export function partsOf({ hitCount, blindHits, skill }: PlayerReview) {
  const [blind, chosen] = [Math.round(10 * blindHits), Math.round(10 * skill)];
  return { blind: blind / 10, skill: chosen / 10, luck: (10 * hitCount - blind - chosen) / 10 };
}

export const signed = (hits: number) => `${hits < 0 ? "−" : "+"}${Math.abs(hits).toFixed(1)}`;

const effect = (hits: number) => `${hits < 0 ? "cost" : "added"} ${Math.abs(hits).toFixed(1)}`;

export function explainHits(name: string, review: PlayerReview): string {
  const { blind, skill, luck } = partsOf(review);
  return (
    `${name} made ${counted(review.hitCount, "hit")} in ${counted(review.shots.length, "shot")}. ` +
    `Firing at random would have made ${blind.toFixed(1)}; the choice of cells ${effect(skill)}, ` +
    `where the best shots would have added ${review.bestSkill.toFixed(1)}, and luck ${effect(luck)}.`
  );
}
