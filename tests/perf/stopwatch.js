// Runs in every page before the product's own scripts. The clock starts at a key press or click once armed, or else
// at the navigation, and stops after the first frame that holds another trajectory. It survives a page load.
(shown) => {
  const onWallClock = (time) => performance.timeOrigin + time;
  const stopwatch = (window.stopwatch = {});

  function watch({ began, left }) {
    requestAnimationFrame(() => {
      const item = shown();
      if (!item || item === left) return watch({ began, left });
      // A message posted here is delivered once this frame has been laid out and painted.
      const channel = new MessageChannel();
      channel.port1.onmessage = () => {
        stopwatch.seconds = (onWallClock(performance.now()) - began) / 1000;
        sessionStorage.removeItem("stopwatch");
        stopwatch.item = item;
      };
      channel.port2.postMessage(null);
    });
  }

  stopwatch.arm = () => {
    stopwatch.seconds = null;
    const armed = new AbortController();
    const start = (event) => {
      armed.abort();
      const lap = { began: onWallClock(event.timeStamp), left: stopwatch.item };
      sessionStorage.stopwatch = JSON.stringify(lap);
      watch(lap);
    };
    for (const name of ["keydown", "click"]) addEventListener(name, start, { capture: true, signal: armed.signal });
  };

  if (window !== top || location.protocol !== "http:") return;
  watch(JSON.parse(sessionStorage.stopwatch ?? "null") ?? { began: onWallClock(0) });
}
