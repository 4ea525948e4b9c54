// Long lists that start folded.

/** The items of a line under the search box that are shown before its button is pressed. */
const MAX_INLINE_ITEMS = 12;

/**
 * A button that calls `onToggle` with true to show `hiddenCount` more items, and with false to hide them again.
 * @param {number} hiddenCount
 * @param {(isExpanded: boolean) => void} onToggle
 */
function createFoldButton(hiddenCount, onToggle) {
  const foldedLabel = `and ${grouped(hiddenCount)} more`;
  const button = html("button", { type: "button", class: "unfold", "aria-expanded": false }, foldedLabel);
  button.addEventListener("click", () => {
    const isExpanded = button.getAttribute("aria-expanded") === "false";
    button.setAttribute("aria-expanded", String(isExpanded));
    button.textContent = isExpanded ? "show fewer" : foldedLabel;
    onToggle(isExpanded);
    if (!isExpanded) button.scrollIntoView({ block: "nearest" });
  });
  return button;
}

/**
 * The first of `items`, separated by commas. The others are drawn only on request, so the Tab key need not pass them.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Child} drawItem
 */
function drawFoldedItems(items, drawItem) {
  const container = html("span");
  const draw = (/** @type {boolean} */ isExpanded) =>
    show(container, joined(items.slice(0, isExpanded ? Infinity : MAX_INLINE_ITEMS).map(drawItem), ", "));
  draw(false);
  return [container, items.length > MAX_INLINE_ITEMS && createFoldButton(items.length - MAX_INLINE_ITEMS, draw)];
}
