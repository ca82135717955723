import { useState } from "react";
import { useAnswer } from "../api/hooks";
import { inWords } from "../format";
import { Choice } from "./choice";
import { DialogButton } from "./dialog-button";
import { Loaded } from "./loaded";
import { LongText } from "./long-text";

interface Props {
  /** A receipt's id or a conversation's. */
  readonly within: string;
  readonly position: number | null;
}

/** A message's pointer, which opens its original. */
export function Pointer({ within, position }: Props) {
  if (position === null) return null;
  return (
    <OriginalButton pointer={`${within}#${position}`} position={position} />
  );
}

export function OriginalButton({
  pointer,
  position,
}: {
  readonly pointer: string;
  readonly position: number;
}) {
  return (
    <DialogButton
      wide
      className="pointer"
      label={`#${position}`}
      title={`Original of message #${position}`}
    >
      {() => <Original pointer={pointer} />}
    </DialogButton>
  );
}

function Original({ pointer }: { readonly pointer: string }) {
  const answer = useAnswer("messages.expand", { pointer });
  const [asSent, setAsSent] = useState(false);
  return (
    <Loaded answer={answer}>
      {({ messages }) =>
        messages.map(({ position, role, text, base64 }) => (
          <div key={position} className="stack">
            <div className="heading">
              <span className="quiet">{inWords(role)}</span>
              <Choice
                label="Form"
                options={[
                  [false, "Text"],
                  [true, "As sent"],
                ]}
                value={asSent}
                onChange={setAsSent}
              />
            </div>
            <LongText
              key={String(asSent)}
              text={asSent ? decode(base64) : text}
            />
          </div>
        ))
      }
    </Loaded>
  );
}

function decode(base64: string): string {
  const binary = atob(base64);
  return new TextDecoder().decode(
    new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at)),
  );
}
