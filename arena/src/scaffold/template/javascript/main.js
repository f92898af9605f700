import { Player } from "./player.js";
import { serve } from "./sdk/solver-api.js";

await serve(Player);
