import { Undo2 } from "lucide-react";
import { IconButton } from "../design/Button";

/** Marks what differs from its default, and puts that back. */
export function ResetButton({ name, onClick }: { name: string; onClick: () => void }) {
  return <IconButton data-reset label={`Reset ${name}`} icon={Undo2} onClick={onClick} />;
}
