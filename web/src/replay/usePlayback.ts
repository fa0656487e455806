import { useCallback, useEffect, useRef, useState } from "react";

import type { Speed } from "../play/SpeedSlider";
import type { Reel } from "../protocol";
import { Tape } from "./tape";

const FLAT_OUT_SECONDS = 5;
const LONGEST_FRAME_SECONDS = 0.25; // A hidden tab has no frames, and must not leap when it is seen again.

/** The reel's games, in step with each other. */
export function usePlayback(reel: Reel) {
  const [tapes] = useState(() => reel.tracks.map((track) => new Tape(track)));
  const [step, setStep] = useState(0);
  const [paused, setPaused] = useState(() => matchMedia("(prefers-reduced-motion: reduce)").matches);
  const [speed, setSpeed] = useState<Speed>(reel.speed);
  const longest = Math.max(...reel.tracks.map((track) => track.steps));
  const playing = !paused && step < longest;
  const place = useRef(0); // between two steps, at a slow speed

  const show = useCallback(
    (to: number) => {
      const before = Math.floor(place.current);
      place.current = Math.min(Math.max(to, 0), longest);
      const now = Math.floor(place.current);
      if (now !== before) tapes.forEach((tape) => tape.show(now));
      setStep(now);
    },
    [tapes, longest],
  );

  useEffect(() => {
    if (!playing) return;
    let last: number | undefined;
    let request = requestAnimationFrame(function draw(now) {
      const seconds = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME_SECONDS);
      last = now;
      show(place.current + seconds * (speed ?? Math.max(longest / FLAT_OUT_SECONDS, 2000)));
      request = requestAnimationFrame(draw);
    });
    return () => cancelAnimationFrame(request);
  }, [playing, speed, longest, show]);

  function seek(to: number) {
    setPaused(true);
    show(to);
  }
  function toggle() {
    if (step === longest) show(0);
    setPaused(playing);
  }
  return { tapes, step, longest, playing, speed, setSpeed, seek, toggle };
}
