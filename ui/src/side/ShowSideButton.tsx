import { PanelRightOpen } from "lucide-react";
import { memo } from "react";
import { IconButton } from "../design/Button";
import { showSide, useDockedWidth } from "./store";

export const ShowSideButton = memo(function ShowSideButton() {
  if (useDockedWidth() > 0) return null;
  return (
    <IconButton
      label="Show the side panel"
      icon={PanelRightOpen}
      command="side.toggle"
      onClick={() => showSide()}
    />
  );
});
