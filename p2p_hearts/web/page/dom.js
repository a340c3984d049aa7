// Building elements. Strings only ever become text nodes, so a name cannot become markup.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {...(Node | string | false)} children Empty and false ones are left out.
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * Whether `old` can be made to look like `fresh`. A button can only if it is the same offer.
 * @type {(old: Element, fresh: Element) => boolean}
 */
function isReusable(old, fresh) {
  const [before, after] = [old, fresh].map((each) => /** @type {Element} */ (each.cloneNode()));
  before.removeAttribute("class");
  after.removeAttribute("class");
  return before.isEqualNode(after) && !old.matches("button:not([data-offer])");
}

/** @type {(parent: Element, children: ChildNode[]) => void} */
function patch(parent, children) {
  children.forEach((fresh, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(fresh);
    else if (old.isEqualNode(fresh)) return;
    else if (old instanceof Element && fresh instanceof Element && isReusable(old, fresh)) {
      old.classList.value = fresh.classList.value;
      patch(old, [...fresh.childNodes]);
    } else old.replaceWith(fresh);
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/**
 * Changes only what differs, so that a finger, the focus and a scrolled list keep their places.
 * @param {Element} parent
 * @param {...(Node | string | false)} children
 */
export function fill(parent, ...children) {
  const focused = parent.querySelector(":focus")?.textContent;
  patch(parent, [...make("div", "", ...children).childNodes]);
  if (parent.querySelector(":focus")) return;
  [...parent.querySelectorAll("button")].find((each) => each.textContent === focused)?.focus();
}

/**
 * Sets custom properties, which the style sheets turn into positions.
 * @param {HTMLElement} element
 * @param {Record<string, string | number>} values
 */
export function vary(element, values) {
  for (const [name, value] of Object.entries(values)) {
    element.style.setProperty(`--${name}`, `${value}`);
  }
  return element;
}

/**
 * Handles a form in the page; the security policy lets none be sent.
 * @param {string} id
 * @param {() => void} act
 */
export function onSubmit(id, act) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

export const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
