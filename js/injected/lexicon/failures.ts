// The words by which a message says that something has not worked. They only ever make a check stricter.
export const FAILURE_WORDS =
  /(?<!\p{L})(not|no such|unknown|\p{L}+n['’]t|cannot|unable|errors?|fail(ed|ure)?|invalid|denied|refused|rejected|wrong|sorry|already|duplicate|required|fehler|nicht|ungültig|erreur|impossible|échec|no se|inválid[oa]|errore|erro|não|ошибка)(?!\p{L})|失败|失敗|错误|エラー/giu;
