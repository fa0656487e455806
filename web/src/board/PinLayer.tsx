/** Where `showPins` draws. The compass says the same for those who can't see it. */
export function PinLayer({ ref }: { ref: React.Ref<HTMLDivElement> }) {
  return (
    <div ref={ref} className="pins" aria-hidden>
      <svg>
        <path />
      </svg>
      <div />
    </div>
  );
}
