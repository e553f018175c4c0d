// Every word that a reader of the page knows, by language. Each list is the body of a regular expression.

interface Language {
  /** What a page says while it is at work. */
  busy: string;
  /** The controls of a pager. */
  next?: string;
  back?: string;
  more?: string;
  now?: string;
  failed?: string;
}

const LANGUAGES: Record<string, Language> = {
  en: {
    busy: "^(loading|saving|processing|searching|submitting|sending|uploading|fetching|connecting|working|running|updating|deleting|generating|please wait)",
    next: "(go to )?(the )?next( page| \\d+| results)?|older( \\p{L}+)?",
    back: "(go to )?(the )?prev(ious)?( page)?|newer|back",
    more: "(load|show|view) (\\d+ )?more( \\p{L}+)?",
    now: "just now|(an?|a few|less than an?) (second|minute|hour|day)s? ago",
    failed: "error|failed|could not|couldn't|unable to|went wrong|try again",
  },
  de: { busy: "geladen|lädt|laden|bitte warten|gespeichert", next: "weiter|nächste( seite)?", back: "zurück|vorherige( seite)?", more: "mehr (laden|anzeigen)", now: "gerade eben", failed: "fehler|fehlgeschlagen" },
  fr: { busy: "chargement|en cours|patienter", next: "(page )?suivante?", back: "(page )?précédente?", more: "(charger|voir|afficher) plus", now: "à l['’]instant", failed: "erreur|échec" },
  es: { busy: "cargando|guardando|procesando|espere", next: "(página )?siguiente", back: "(página )?anterior", more: "(cargar|ver|mostrar) más" },
  pt: { busy: "carregando|a carregar|salvando|aguarde", next: "próxim[ao]|seguinte", more: "(carregar|ver) mais", failed: "erro" },
  it: { busy: "caricamento|in corso|attendere", next: "successiv[ao]|avanti", back: "precedente|indietro", failed: "errore" },
  nl: { busy: "bezig|even geduld", next: "volgende", back: "vorige", more: "meer laden" },
  sv: { busy: "laddar|läser in", next: "nästa", back: "föregående" },
  da: { busy: "indlæser|laster", next: "næste|neste", back: "forrige" },
  fi: { busy: "ladataan", next: "seuraava", back: "edellinen" },
  pl: { busy: "ładowanie|wczytywanie", next: "następna|dalej", back: "poprzednia" },
  cs: { busy: "načít[aá]\\p{L}*", next: "další", back: "předchozí" },
  tr: { busy: "yükleniyor|bekleyin", next: "sonraki", back: "önceki" },
  ru: { busy: "загрузка|подождите|завантаження", next: "далее|следующая|вперёд", back: "назад|предыдущая", failed: "ошибка" },
  el: { busy: "φόρτωση", next: "επόμενη" },
  ar: { busy: "التحميل|تحميل|الانتظار|بارگذاری", next: "التالي", back: "السابق", failed: "خطأ" },
  he: { busy: "טוען|בטעינה", next: "הבא", back: "הקודם" },
  hi: { busy: "लोड हो रहा है", next: "अगला", back: "पिछला" },
  id: { busy: "memuat", next: "berikutnya", back: "sebelumnya" },
  vi: { busy: "đang tải" },
  th: { busy: "กำลังโหลด", next: "ถัดไป" },
  zh: { busy: "(正在)?(加载|載入|处理|保存)中?|请稍[候等]", next: "下一[页頁]", back: "上一[页頁]", more: "加载更多", now: "刚刚" },
  ja: { busy: "(読み込み|処理|保存)中", next: "次へ", back: "前へ", more: "もっと見る", now: "たった今" },
  ko: { busy: "(로딩|로드|불러오는) ?중", next: "다음", back: "이전", more: "더 보기" },
}; // prettier-ignore

function anyOf(...kinds: (keyof Language)[]): string {
  const lists = Object.values(LANGUAGES).flatMap((language) => kinds.flatMap((kind) => language[kind] ?? []));
  return `(?:${lists.join("|")})`;
}

/** Most pages never need most of these, and a Unicode pattern is slow to make. */
function lazily(source: () => string, flags = "iu"): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source(), flags));
}

const LONGEST_BUSY_TEXT = 48;
const BUSY = lazily(() => `${anyOf("busy")}(?![a-z])`);
const BARELY_BUSY =
  /^(loading|please wait|wird geladen|chargement|cargando|carregando|загрузка|加载中|読み込み中)[\s!.]*$/i;

export const ELLIPSIS = /(\.{2,}|…)$/;

export function saysBusy(text: string): boolean {
  return text.length <= LONGEST_BUSY_TEXT && (BARELY_BUSY.test(text) || (ELLIPSIS.test(text) && BUSY().test(text)));
}

/** As "Loading nodes" does, which only its place shows to be a sign of work. */
export function mayMeanBusy(text: string): boolean {
  return text.length <= LONGEST_BUSY_TEXT && BUSY().test(text);
}

export const LEADS_ON = lazily(() => `^${anyOf("next", "more")}$`);
export const LEADS_BACK = lazily(() => `^${anyOf("back")}$`);
export const WAY_OUT = /^\W*back$/i;
const OTHER_PAGERS = "forward|continue|first|last|(next|prev|previous) (step|slide|month|year)";
/** What begins a row of sums. */
export const SUMS =
  /^((sub-?|grand |page )?totals?|sum(m[ae])?|gesamt|insgesamt|totaal|totale|suma|итого|合计|合計)\s*:?$/iu;
/** The button that makes a dropdown's picks count. */
export const CONFIRMS = /^(ok|okay|done|apply|confirm|übernehmen|fertig|valider|appliquer|aceptar|aplicar|确定|確定)$/i;
export const FILTERING = /filt|search|such|recherch|buscar/i;
export const SUM_OF_PAGE = /^(sub-?|page )totals?\s*:?$/i;
export const PAGER = lazily(
  () => `^(?=\\S)[\\s«»‹›<>←→]*(${anyOf("next", "back", "more")}|${OTHER_PAGERS})?[\\s«»‹›<>←→]*$`,
);
export const FAILURE = lazily(() => `(?<!\\p{L})${anyOf("failed")}(?!\\p{L})`);
export const SHORT_WHILE_AGO = lazily(() => `${anyOf("now")}|\\b\\d+ ?(s|m|h|d|sec|min|hr)s?\\.?( ago|$)`, "giu");

/** Such a button stands out because it is the main one, not because it is chosen. */
export const MAIN_ACTION =
  /^\W*(add|apply|comment|confirm|continue|create|delete|done|log ?in|new|ok|publish|save|send|sign|submit|update)\b/i;
/** Such a button takes a typed text as it is. */
export const ADDS_OR_SEEKS = /^\W*(add|apply|find|filter|search|go)\b|^[^\p{L}]*$/iu;
/** These decide something about whatever the page shows, also from its top bar. */
export const DECISION =
  /^\W*(accept|approve|archive|ban|block|buy|cancel|confirm|decline|delete|deny|disable|discard|dismiss|merge|pay|publish|refund|reject|remove|revoke|transfer|trash)\b/i;
/** The name of a row's link that does not say which row. */
export const GENERIC_ACTION = /^(edit|delete|remove|view|open|details|change|select|approve|reject|cancel)$/i;
export const REMOVAL = /remove|delete|close|clear|cancel|dismiss/i;

export const BUSY_STATE = /^(busy|connecting|loading|running)$/i;
export const PASSING_TEXT = /…|\.\.\.|\b(loading|saving|running|please wait|press enter)\b/i;
export const ID_PARAMETER = /^(id|post|item|key|\w+(_id|Id))$/;
export const PAGE_OF = /\b(?:page|seite|página|pagina):? (\d{1,6}) ?(?:of|von|sur|de|di|van|\/) ?(\d{1,6})\b/i;

const NUMBER = String.raw`(\d{1,3}(?:[,. \u00a0]\d{3})+|\d+)`;
const counting = (what: string) => [
  String.raw`^total:?\s+${NUMBER}\s+${what}$`,
  String.raw`(?:^|of\s+)${NUMBER}\s+${what}(?: found| in total| total)?\.?$`,
];
const RANGE_OF_ROWS = String.raw`\d\s*(?:[-–—]|to|bis|à|a)\s*[\d,.]+\s+(?:of|von|sur|de|di|van|/)\s+(?:about )?${NUMBER}`;
/** As "1-50 of 63 pages" does. */
export const SAYS_RANGE = new RegExp(String.raw`^\D{0,12}[\d,.]*${RANGE_OF_ROWS}`, "i");
export const RANGE_AT_END = new RegExp(String.raw` [\d,.]*${RANGE_OF_ROWS}\D{0,20}$`, "i");
/** How many rows a list has. */
export const TOTALS = [
  RANGE_OF_ROWS,
  String.raw`(?:showing|loaded|displaying)\s+[\d,.]+\s+of\s+${NUMBER}`,
  String.raw`^${NUMBER}\s+(?:products|orders|users|items found)$`,
  ...counting("(?:results?|rows?|entries|records?|matches)"),
].map((source) => new RegExp(source, "i"));
/** These may as well be a bill's sum, or the pieces in a cart. */
export const DOUBTFUL_TOTALS = [String.raw`^total:?\s+${NUMBER}$`, ...counting("(?:items?|products|orders|users)")].map(
  (source) => new RegExp(source, "i"),
);
