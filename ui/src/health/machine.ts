import { createContext, use } from "react";

/** The machine that Health shows. Undefined for this one. */
export const HealthMachine = createContext<string | undefined>(undefined);

export const useHealthMachine = () => use(HealthMachine);
