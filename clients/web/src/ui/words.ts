export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (chance: number) => `${Math.round(100 * chance)}%`;
