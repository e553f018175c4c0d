// What a CSS property comes to for an element.

const SIDES = { "block-start": "top", "block-end": "bottom", "inline-start": "left", "inline-end": "right" };

/** As in horizontal text. */
function physical(longhand: string, isRightToLeft: boolean): string {
  const side = (logical: string) => {
    const own = SIDES[logical as keyof typeof SIDES];
    return isRightToLeft && logical.startsWith("inline") ? (own === "left" ? "right" : "left") : own;
  };
  return longhand
    .replace(/(block|inline)-(start|end)/, side)
    .replace(/^inset-/, "")
    .replace("inline-size", "width")
    .replace("block-size", "height");
}

/** The physical longhands that each of `names` sets. None for what is no property. */
export function longhandsOf(element: Element, names: string[]): string[][] {
  const isRightToLeft = getComputedStyle(element).direction === "rtl";
  return names.map((name) => {
    if (name.startsWith("--")) return [name];
    const { style } = document.createElement("div");
    style.setProperty(name, "initial");
    return [...style].map((longhand) => physical(longhand, isRightToLeft));
  });
}

/** `isAnimated` if an animation or a transition has taken the place of the rules. */
export function valueOf(element: Element, name: string): { value: string; isAnimated: boolean } | null {
  const [longhands = []] = longhandsOf(element, [name]);
  const frames = element.getAnimations().flatMap(({ effect }) => (effect as KeyframeEffect).getKeyframes());
  const animated = frames
    .flatMap(Object.keys)
    .map((key) => key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`));
  const value =
    getComputedStyle(element).getPropertyValue(name) || (longhands.length > 1 ? "not the same in all its parts" : "");
  return longhands.length === 0
    ? null
    : {
        value,
        isAnimated: longhandsOf(element, animated)
          .flat()
          .some((one) => longhands.includes(one)),
      };
}
