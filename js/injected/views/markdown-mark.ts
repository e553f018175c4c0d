/** Begins what we say ourselves in a page's Markdown. It is taken out of the page's own text. */
export const OWN_MARK = "\ufffc";
