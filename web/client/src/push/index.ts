export { isPushForSignedInUser, readPushRecipient, trackPushRecipient } from "./recipient.js";
