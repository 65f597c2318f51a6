-- Where one glyph serves a letter and its presentation form, a copy of the text should have the letter.
local PRESENTATION_FORMS = 0xFB00

return function(id)
  local shared = ((font.getfont(id) or {}).hb or {}).shared
  if not (shared and shared.unicodes and shared.nominals) then return end
  for code, glyph in pairs(shared.unicodes) do
    if code < PRESENTATION_FORMS and (shared.nominals[glyph] or 0) >= PRESENTATION_FORMS then
      shared.nominals[glyph] = code
    end
  end
end
