// The page of an entry in a league.

/** @import { EntryData } from "./data.js" */
import { pageData } from "./data.js";
import { byId } from "./dom.js";
import { offerGames } from "./featured.js";

offerGames(byId("size", HTMLSelectElement), /** @type {EntryData} */ (pageData()).boards, 0);
