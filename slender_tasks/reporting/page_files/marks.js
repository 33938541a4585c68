// A sentence with its names marked.

// It reads in the direction of most of its letters, even if it starts with a Latin name.
function direction(text) {
  const count = (pattern) => text.match(pattern)?.length ?? 0;
  return 2 * count(/[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/gu) > count(/\p{L}/gu) ? "rtl" : "ltr";
}

// Where only names are known, and not their places, one is not marked inside a longer one that was given too.
function spansOf(marks, corpus) {
  const spans = marks.flatMap(({ name: [, tag, places], look }) => places.map(([start, end]) => ({ start, end, tag, look })));
  if (corpus.positions || corpus.nested) return spans;
  const covers = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end && outer.end - outer.start > inner.end - inner.start;
  return spans.filter((span) => !spans.some((other) => covers(other, span)));
}

// Names may nest or cross, so the text is cut at every edge. Offsets count code points, as Python does.
function highlighted(text, marks, corpus) {
  const characters = Array.from(text);
  const spans = spansOf(marks, corpus);
  const edges = [...new Set([0, characters.length, ...spans.flatMap((span) => [span.start, span.end])])].sort((a, b) => a - b);
  const paragraph = element("p", {});
  edges.slice(1).forEach((end, index) => {
    const piece = characters.slice(edges[index], end).join("");
    const over = spans.filter((span) => span.start < end && span.end >= end);
    if (!over.length) return paragraph.append(piece);
    const loudest = over.find((span) => span.look && span.look !== "quiet") ?? over[0];
    const mark = element("mark", { className: loudest.look }, piece);
    const tags = over.filter((span) => span.end === end).map((span) => span.tag);
    if (tags.length) mark.dataset.tags = tags.join(" ");
    paragraph.append(mark);
  });
  return paragraph;
}
