// Plays the frames of the replay that contains this script.
(function (replay) {
  const frames = replay.querySelectorAll("img");
  const button = (name) => replay.querySelector(`button[name="${name}"]`);
  const slider = replay.querySelector("input");
  const playLabel = button("play").textContent;
  const last = frames.length - 1;
  let timer = null;

  // The slider keeps its value within its range, so a step past either end stays at that end.
  function show(index) {
    slider.value = index;
    frames.forEach((frame, i) => {
      frame.style.display = i === slider.valueAsNumber ? "block" : "none";
    });
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button("play").textContent = playLabel;
  }

  function play() {
    if (slider.valueAsNumber === last) show(0);
    button("play").textContent = replay.dataset.pause;
    timer = setInterval(() => {
      show(slider.valueAsNumber + 1);
      if (slider.valueAsNumber === last) pause();
    }, Number(replay.dataset.delay));
  }

  function move(frameCount) {
    pause();
    show(slider.valueAsNumber + frameCount);
  }

  const toggle = () => (timer === null ? play() : pause());
  const moves = {
    ArrowLeft: -1, ArrowUp: -1, PageUp: -1, ArrowRight: 1, ArrowDown: 1, PageDown: 1,
    Home: -last, End: last,
  };

  function answer(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in moves) move(moves[event.key]);
    // The space bar presses a button that has the focus.
    else if (event.key === " " && event.target.tagName !== "BUTTON") toggle();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // A page of its own answers at once. A document needs its keys, until the player is clicked.
  replay.tabIndex = -1;
  replay.style.outline = "none";
  ("page" in document.body.dataset ? document : replay).addEventListener("keydown", answer);
  button("play").style.minWidth = "6em";
  button("play").addEventListener("click", toggle);
  button("previous").addEventListener("click", () => move(-1));
  button("next").addEventListener("click", () => move(1));
  slider.addEventListener("input", () => move(0));
  // A browser may restore the slider's place when the page is loaded again.
  window.addEventListener("pageshow", () => show(slider.valueAsNumber));
})(document.currentScript.parentElement);
