import { openDialog } from "../dialogs/store";

export const ADD_PROVIDER = "Add a provider";

export const openProviders = () => openDialog({ kind: "settings", section: "Providers" });
