// Plays the frames of the replay that contains this script.
(function (replay) {
  const frames = replay.querySelectorAll("img");
  const button = replay.querySelector("button");
  const slider = replay.querySelector("input");
  const last = frames.length - 1;
  let timer = null;

  function show(index) {
    slider.value = index;
    frames.forEach((frame, i) => (frame.style.display = i === index ? "block" : "none"));
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }

  function play() {
    if (slider.valueAsNumber === last) show(0);
    button.textContent = "Pause";
    timer = setInterval(() => {
      show(Math.min(slider.valueAsNumber + 1, last));
      if (slider.valueAsNumber === last) pause();
    }, Number(replay.dataset.delay));
  }

  button.addEventListener("click", () => (timer === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
})(document.currentScript.parentElement);
