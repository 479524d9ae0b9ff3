// Elements for results. A spec's texts only ever become text nodes, or images, which can run no script.

import type { Frame } from "./protocol";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A picture, or for a plan a picture with controls that step through it. */
export function solutionView(frames: Frame[]): HTMLElement {
  const image = element("img", {});
  const last = frames.length - 1;
  const draw = (step: number) => {
    image.src = `data:image/svg+xml,${encodeURIComponent(frames[step]?.svg ?? "")}`;
    image.alt = frames[step]?.text ?? "";
  };
  draw(0);
  if (last === 0) return image;

  const caption = element("figcaption", { ariaLive: "polite" });
  const slider = element("input", { type: "range", max: String(last), ariaLabel: "Step" });
  const goTo = (wanted: number) => {
    // The slider keeps the step within the plan.
    slider.valueAsNumber = wanted;
    const step = slider.valueAsNumber;
    caption.textContent = step === 0 ? `Start, ${last} to go` : `Move ${step} of ${last}: ${frames[step]?.move}`;
    draw(step);
  };
  const button = (label: string, by: number) =>
    element("button", { type: "button", onclick: () => goTo(slider.valueAsNumber + by) }, label);
  slider.oninput = () => goTo(slider.valueAsNumber);
  goTo(0);
  const controls = element("div", { className: "controls" }, button("Back", -1), button("Next", 1), slider);
  return element("figure", { className: "plan" }, controls, caption, image);
}
