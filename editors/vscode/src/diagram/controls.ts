/** The HTML that view.ts works on. */
export const controls = `
  <nav>
    <span id="kinds" role="tablist">
      <button role="tab" value="classes">Classes</button>
      <button role="tab" value="state">State</button>
      <button role="tab" value="sequence">Calls</button>
      <button role="tab" value="machine">Machine</button>
      <button role="tab" value="witness">Valid state</button>
      <button role="tab" value="counterexample">Counterexample</button>
    </span>
    <span id="zoom">
      <button id="smaller" aria-label="Zoom out" title="Zoom out">−</button>
      <button id="fit" title="Fit the picture to the panel">Fit</button>
      <button id="larger" aria-label="Zoom in" title="Zoom in">+</button>
    </span>
  </nav>
  <header>
    <h1 id="title"></h1>
    <span id="status" role="status"></span>
    <select id="choices" aria-label="What to draw" hidden></select>
    <button id="another" hidden>Find another</button>
    <button id="more" hidden>Show more</button>
  </header>
  <main id="canvas"></main>
  <ul id="notes"></ul>`;
