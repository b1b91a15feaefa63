import type { Language } from "../language.ts";
import { typescript } from "./typescript.ts";

export const tsx: Language = { ...typescript, grammar: "tsx", extensions: ["tsx"] };
