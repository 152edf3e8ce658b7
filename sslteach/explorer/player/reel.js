// The frames of the current setting. It asks its source for one thing at a time, always the
// latest that is wanted, so a fast drag leaves no queue. In quiet moments it asks ahead.
/* global loadImages */
/* exported createReel, stepIn */

// Asking ahead would make the next change of setting wait. So after one, the reel asks only for the
// step's two neighbors, and for the rest when the reader steps or has been still for a while.
const QUIET_MS = 1500;
const NEIGHBORS_MS = 120;
const SILENT_MS = 2000; // without an answer, before saying so
const MOST_FRAMES = 160;

// A sparse run has frames only at its stops.
function stepIn(run, step) {
  const t = step < 0 ? run.last : Math.min(step, run.last);
  return run.sparse ? run.stops.findLast((stop) => stop <= t) : t;
}

function settingOf(view) {
  return JSON.stringify([Object.entries(view.positions).sort(), view.edits, view.reveal]);
}

function createReel(source, opening, onChange) {
  const reel = { view: opening, held: null, frame: null, waiting: true, trouble: "", progress: null };
  let told = opening; // the last view that the source knows of
  let flight = null;
  let changedAt = -Infinity;
  let timer = null;

  const heldFrame = ({ luck, step }) =>
    reel.held?.frames.get(luck && !reel.held.run.failed ? "luck" : String(stepIn(reel.held.run, step)));

  function refresh() {
    const current = reel.held?.setting === settingOf(reel.view);
    const frame = heldFrame(reel.view);
    reel.waiting = !(current && frame);
    if (frame && (current || reel.trouble)) reel.frame = frame; // without Python, old steps still play
    if (!reel.waiting) reel.progress = null;
    onChange();
  }

  // The steps that are not here yet: the neighbors first, and then the slider's stops.
  function missing() {
    const { run, frames } = reel.held;
    const now = stepIn(run, reel.view.step);
    const away = (t) => Math.abs(t - now - 0.1) * (t < now ? 2 : 1);
    const near = source.sparse ? [] : [1, -1, 2, 3, -2].map((offset) => now + offset);
    const stops = [...run.stops].sort((a, b) => away(a) - away(b)).slice(0, source.ahead);
    const wanted = new Set([...near, ...stops].filter((t) => t >= 0 && t <= run.last));
    for (const key of frames.keys()) {
      const spare = key !== "luck" && Number(key) !== now && !wanted.has(Number(key));
      if (spare && frames.size > MOST_FRAMES) frames.delete(key);
    }
    return [...wanted].filter((t) => !frames.has(String(t))).slice(0, 4);
  }

  function store(view, { run, frames, progress }) {
    const setting = settingOf(view);
    if (reel.held?.setting !== setting) {
      if (reel.held?.setting === settingOf(reel.view)) return; // the reader has come back
      reel.held = { setting, view, run: { sparse: source.sparse, ...run }, frames: new Map() };
    }
    for (const [key, frame] of Object.entries(frames)) reel.held.frames.set(key, frame);
    if (reel.waiting) reel.frame = heldFrame(view) ?? reel.frame;
    reel.progress = progress ?? null;
  }

  function nextRequest() {
    const { view } = reel;
    if (reel.waiting) return { view, steps: [view.step], ahead: false };
    if (reel.trouble) return null;
    if (told !== view) return { view, steps: [], ahead: false };
    const [wanted, now] = [missing(), stepIn(reel.held.run, view.step)];
    const still = performance.now() - changedAt;
    const steps = wanted.filter((t) => still >= (Math.abs(t - now) === 1 ? NEIGHBORS_MS : QUIET_MS));
    if (steps.length) return { view: { ...view, luck: false }, steps, ahead: true };
    if (wanted.length) timer = setTimeout(pump, NEIGHBORS_MS);
    return null;
  }

  async function pump() {
    clearTimeout(timer);
    const request = !flight && !reel.closed && nextRequest();
    if (!request) return;
    const mine = (flight = { since: performance.now() });
    watch(mine, SILENT_MS);
    told = reel.view;
    try {
      const answer = await source.ask(request);
      await Promise.all(Object.values(answer.frames).map(loadImages));
      reel.trouble = "";
      store(request.view, answer);
    } catch {
      lose();
    }
    if (flight === mine) flight = null;
    refresh();
    if (reel.trouble !== "gone") pump();
  }

  // A source that dies with a request in hand never answers it. Only a new one finds that out.
  function watch(request, patience) {
    setTimeout(() => {
      if (flight !== request || reel.closed) return;
      complain("silent");
      source.ping?.().catch(lose);
      watch(request, 2 * patience);
    }, patience);
  }

  function complain(trouble) {
    reel.trouble = trouble;
    refresh();
  }

  // The source has gone, so the controls return to what the picture shows.
  function lose() {
    flight = null;
    if (reel.held) {
      const { positions, edits, reveal } = reel.held.view;
      const back = { ...reel.view, positions, edits, reveal, luck: false };
      const [shown] = [...reel.held.frames].find(([, frame]) => frame === reel.frame) ?? [];
      reel.view = heldFrame(back) ? back : { ...back, step: Number(shown) || reel.held.view.step };
    }
    complain("gone");
  }

  function set(view) {
    if (settingOf(view) !== settingOf(reel.view)) changedAt = performance.now();
    else if (view.step !== reel.view.step) changedAt = -Infinity;
    if (flight && performance.now() - flight.since > 2 * SILENT_MS) flight = null; // perhaps lost
    reel.view = view;
    refresh();
    pump();
  }

  // A view that the source chose, with its first frame.
  async function show(view, answer) {
    await Promise.all(Object.values(answer.frames).map(loadImages));
    reel.held = null;
    reel.view = told = view;
    store(view, answer);
    changedAt = performance.now();
    if (flight) told = null; // the request on its way would put the source back
    set(view);
  }

  return Object.assign(reel, { set, show, lose });
}
