import { Card } from "../../ui/Card";

/** Shown to someone who was sent a link, and may never have played. */
export function Rules() {
  return (
    <Card title="How to play">
      <ol className="flex list-decimal flex-col gap-2 pl-5 text-sm">
        <li>Hide five ships on a grid of ten by ten. They may touch, but not overlap.</li>
        <li>Take turns to fire at one cell. You are told if you missed, hit or sank a ship.</li>
        <li>The first to sink the whole enemy fleet wins.</li>
      </ol>
      <p className="mt-4 text-sm text-muted">
        There is no clock. Leave when you like, and come back to this link in the same browser.
      </p>
    </Card>
  );
}
