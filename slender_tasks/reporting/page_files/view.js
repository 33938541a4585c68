// All that a reader chooses is in the address, after the #. The page is drawn from that, and from nothing else.
const currentView = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// With `replace`, the change is no step for Back, as for each further letter of a search.
function changeView(changes, { replace = false } = {}) {
  const kept = Object.entries({ ...currentView(), ...changes }).filter(([, value]) => value);
  history[replace ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(kept)}`);
  dispatchEvent(new Event("hashchange"));
}

// Corpus text and answers reach the page only as text nodes and attribute values.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const grouped = (number) => number.toLocaleString("en");
