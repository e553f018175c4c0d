// Every class name and attribute by which libraries tend to mark a thing. They are hints, and none is needed.

function classesWith(...parts: string[]): string {
  return parts.map((part) => `[class*=${part} i]`).join();
}

/** As in `data-selected`. */
export const STATE_FLAGS = ["selected", "checked"];
export const STATE_CLASSES = {
  checked: /(?:^|[\s_-])(?:is|has)?(?:checked|ticked)(?:$|\s)/i,
  selected: /(?:^|[\s_-])(?:is)?(?:active|selected|current|chosen)(?:$|[\s_])/i,
  on: /(?:^|[\s_-])(?:on|starred|liked|favou?rited)(?:$|\s)/,
  disabled: /(?:^|[\s_-])(?:is)?(?<!ripple-)disabled(?:$|\s)/i,
};
/** A class with a colon only says how the element would look in that state, and `updated_on` is a column. */
export const NO_STATE_CLASS = /[:[]|^(bg|text|border|icon)-|(ed|add|due)[_-]on$|(not|un|in)-?(active|selected|checked)/;
export const PASSING_CLASS =
  /active|focus|hover|open|select|check|current|show|visible|hidden|odd|even|dirty|valid|loading|enter/i;
/** These say how a thing looks, and not what it is. */
export const STYLING_CLASS =
  /[:[/]|\d|^(css|sc|jsx|text|font|bg|border|flex|grid|items|justify|leading|tracking|rounded|is|has|d|fw|col|[mp][trblxy]?|[wh])(-|$)|^(block|inline|truncate|bold|small|muted|row|active|odd|even|Mui.*)$/;
export const CHOSEN_CLASS = /(^|[\s_-])(is)?(selected|checked|chosen)($|\s)/i;
export const MIXED_CLASS = /(^|[\s_-])(is-?)?indeterminate($|\s)/i;
export const CHIP_CLASS = /(^|[\s_-])(item|chip|tag|token|pill)($|\s)/i;
export const TAGS_FIELD_CLASS =
  /(tag|chip|token|pill)s?[_-]*(input|field|box)|input[_-]?(tag|chip)|tagify|(^|[\s_-])chips($|\s)/i;
export const TICK_CLASS = /(?:^|[\s#_:-])(?:check|checkmark|tick|done)(?:$|[\s_-](?!box|out))/i;
export const ICON_CLASS =
  /^(fa|bi|pi|ph|ri|bx|mdi|ion|ti|icon|glyphicon|codicon|lucide|octicon|anticon|dashicons|feather)-(?!(solid|regular|brands|fw|lg|sm|xs|\dx)$)/;
export const OUTLINE_ICONS = ".far, .fal, .fa-regular, .fa-light, .outline";
export const NEXT_PAGE_CLASS = /(^|[\s_-])(next[_-]?page|pag(e|er|ing|inat\w+)[_-]*next)($|[\s_-])/i;
export const EARLIER_PAGE_CLASS = /(^|[\s_-])(prev(ious)?[_-]?page|pag(e|er|ing|inat\w+)[_-]*prev(ious)?)($|[\s_-])/i;
export const HEADER_CLASS = /head|hdr/i;
export const ICON_FONT = /icon|symbols/i;

/** An id that a framework has made up, and will make anew. */
export const GENERATED_ID = /[:«]|^(radix|mui|react|headlessui|rc_|el-|ember|ui-id|_r_|css-|sc-|jsx-|ng-|v-|st-)/i;
export const GENERATED_CLASS = /^(css|sc|jsx|svelte|emotion)-/;
/** Such an attribute of a row is the id of its data. */
export const KEY_ATTRIBUTE = /^data-((row|item|record)-?)?(id|key|uu?id)$/;
export const INDEX_ATTRIBUTES = ["aria-rowindex", "aria-posinset", "data-index", "data-rowindex", "data-item-index"];
export const TOOLTIP_ATTRIBUTES = [
  "title", "data-tooltip", "data-tooltip-content", "data-original-title", "data-bs-original-title", "data-bs-title",
  "data-title", "data-tip", "data-tippy-content", "mattooltip",
]; // prettier-ignore
/** Frameworks find their handlers by these, from a listener at the root. */
export const ACTION_ATTRIBUTE =
  /^(on(click|dblclick|mousedown|pointerdown)|jsaction|(data-)?ng-click|(x-on:|@|wire:|phx-|on:)click.*|hx-(get|post|put|patch|delete)|data-(bs-)?(toggle|dismiss|action|method|href|widget|card-widget))$/;

export const APP_ROOTS = "#root, #app, #__next, #__nuxt, [data-reactroot], [data-v-app], main, form";
export const CURRENT_PARTS = classesWith("active", "current", "selected");
export const PAGERS = `${classesWith("pagin", "pager", "paging")}, [aria-label*=pagin i]`;
export const SPINNERS = `${classesWith("spin", "loading", "loader", "skeleton", "shimmer")}, [data-testid*=skeleton i], [data-testid*=running i]`;
export const RIPPLES = classesWith("ripple", "wave");
export const TOASTS = `[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], [id*=toast i], ${classesWith("toast", "snack", "flash", "notif")}`;
export const MESSAGES = `[role=alert], [role=status], .alert, .message, .messages, .notice, ${classesWith("toast", "snack", "flash", "success", "error")}`;
export const FIELD_ERRORS = classesWith("invalid", "validation");
export const TOOLTIPS = `[role=tooltip], ${classesWith("tooltip")}`;
export const HOVER_CARDS = `${TOOLTIPS}, [data-tippy-root], ${classesWith("popover", "hovercard")}`;
export const PLACEHOLDERS = classesWith("placeholder");
export const DROPDOWNS = classesWith("select", "dropdown", "chosen", "choices", "combo");
export const DROPDOWN_PARTS = classesWith("chip", "tag", "pill", "remove", "clear");
/** Copies of a text that a library draws for the eye, or to measure it. */
export const TEXT_COPIES = ".katex-html, [class*=gutter], [class*=measure]";

export const CODE_EDITORS = ".monaco-editor, .CodeMirror, .cm-editor, .ace_editor";
export const CODE_LINES = ".view-lines, .ace_text-layer, .CodeMirror-code, .cm-content";
export const CODE_ROWS = ".CodeMirror-line";
export const EDITOR_PANELS = ".find-widget, .cm-panels, .CodeMirror-dialog, .ace_search";
export const EDITOR_GUTTERS = `${classesWith("gutter", "line-numbers")}, .margin, .minimap, .sticky-widget, [class*=scrollbar]`;
/** There, keys are commands. */
export const MODAL_EDITORS = classesWith("fat-cursor", "normal-mode", "vimMode");
export const TERMINALS = classesWith("xterm", "terminal");
export const CODE_INPUTS = [".native-edit-context", "textarea.inputarea", ".cm-content", ".ace_text-input", "textarea", "[contenteditable=true]"]; // prettier-ignore
/** These keep a selection of their own, which follows only keys. */
export const RICH_EDITORS =
  ".ProseMirror, .ql-editor, .ck-editor__editable, [data-lexical-editor], [data-slate-editor], .public-DraftEditor-content";
export const RESIZERS = classesWith("resize");

/** What dev servers put over a page whose build has failed, and the parts of it that say why and where. */
export const DEV_OVERLAYS =
  "vite-error-overlay, rsbuild-error-overlay, nextjs-portal, iframe[id$=dev-server-client-overlay]";
export const DEV_OVERLAY_PARTS = ".message-body, .file, pre.content, [id$=errors_desc]";
