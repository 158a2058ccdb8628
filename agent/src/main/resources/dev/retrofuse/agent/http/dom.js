// Builds and updates the page. The app's text only ever becomes text nodes and attribute values, never markup.

function fill(element, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => value === false || element.setAttribute(name, value));
  children.flat(2).forEach(child => child && element.append(child));
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const span = (classes, ...children) => html('span', { class: classes }, ...children);

/** Gives an element these children. It changes only what differs, so focus and selected text outlast each refresh. */
const show = (id, ...children) => patch(document.getElementById(id), [...html('div', {}, ...children).childNodes]);

/** A node with a data-key is matched by that key, and any other by its position. */
function patch(parent, wanted) {
  const keyOf = (node, index) => node.dataset?.key ? `key ${node.dataset.key}` : `${node.nodeName} ${index}`;
  const unused = new Map([...parent.childNodes].map((node, index) => [keyOf(node, index), node]));
  const nodes = wanted.map((node, index) => {
    const old = unused.get(keyOf(node, index));
    unused.delete(keyOf(node, index));
    return old ? update(old, node) : node;
  });
  unused.forEach(node => node.remove());
  arrange(parent, nodes);
}

function update(old, node) {
  if (old.isEqualNode(node)) {
    return old;
  }
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = node.data;
  } else {
    old.getAttributeNames().forEach(name => node.hasAttribute(name) || old.removeAttribute(name));
    node.getAttributeNames().forEach(name => old.setAttribute(name, node.getAttribute(name)));
    patch(old, [...node.childNodes]);
  }
  return old;
}

/** A node that is moved loses its focus and selection, so the others move around one that is in use. */
function arrange(parent, nodes) {
  let next = parent.firstChild;
  for (const node of nodes) {
    const isFurtherOn = () => node.parentNode === parent
      && next?.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (node === next || (isInUse(node) && isFurtherOn())) {
      next = node.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

const isInUse = node => node.open || node.contains(document.activeElement);

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** Makes a change, and scrolls so that the anchor stays where it was. Where the page is too short for that, it is padded. */
function keepingInPlace(anchor, change) {
  const page = document.documentElement.style;
  const before = anchor?.getBoundingClientRect().top;
  change();
  if (!anchor?.isConnected) {
    page.paddingTop = page.minHeight = '';
    return;
  }
  const drift = anchor.getBoundingClientRect().top - before;
  if (Math.abs(drift) >= 1) {
    const position = scrollY + drift - (parseFloat(page.paddingTop) || 0);
    page.paddingTop = `${Math.max(0, -position)}px`;
    page.minHeight = `${Math.max(0, position) + innerHeight}px`;
    scrollTo(scrollX, Math.max(0, position));
  }
}
