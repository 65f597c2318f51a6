-- A copy of right-to-left text should have the letters as they were typed.
local PRESENTATION_FORMS = 0xFB00
local GLYPH, KERN, WHATSIT = node.id("glyph"), node.id("kern"), node.id("whatsit")
local LITERAL, PAGE_MODE, SPACE = node.subtype("pdf_literal"), 1, 32

local function literal(data)
  local made = node.new("whatsit", LITERAL)
  made.mode, made.data = PAGE_MODE, data
  return made
end

local function says(text) return "/Span<</ActualText<FEFF" .. text .. ">>>BDC" end
local function data_of(item)
  return item and item.id == WHATSIT and item.subtype == LITERAL and item.data or ""
end

-- A box of no width that holds a span for each letter, from the right. A reader copies only where
-- there are glyphs, so a space stands at each end of each.
local function spelled(letters, id, width)
  local box, share, last = node.new("hlist"), width / utf8.len(letters), nil
  local function add(item) box.list, last = node.insert_after(box.list, last, item) end
  local blank = font.getfont(id).characters[SPACE].width
  local function space_at(x)
    local glyph, back = node.new(GLYPH), node.new("kern")
    glyph.font, glyph.char, glyph.xoffset, back.kern = id, SPACE, math.floor(x), -blank
    add(glyph) add(back)
  end
  box.dir = "TLT"
  for _, code in utf8.codes(letters) do
    add(literal(says(("%04X"):format(code))))
    space_at(width - share) space_at(width - blank)
    add(literal("EMC"))
    width = width - share
  end
  return box
end

local function is_backward(item)
  local text = item.id == GLYPH and (node.getproperty(item) or {}).glyph_info or ""
  local first = text ~= "" and utf8.codepoint(text) or 0
  local is_digit = first >= 0x660 and first <= 0x66C or first >= 0x6F0 and first <= 0x6F9
  return first >= 0x590 and first < 0x900 and not is_digit
end

local function opens_span(item) return data_of(item):find("/Span<</ActualText", 1, true) end

-- The word's last node, its letters, the font loader's own spans in it, and whether each glyph is
-- one letter with a width of its own.
local function word_from(first)
  local item, last, letters, spans, is_plain, is_open = first, first, "", {}, true, false
  if opens_span(first.prev) then item = first.prev end
  while item do
    if item.id == GLYPH then
      local text = (node.getproperty(item) or {}).glyph_info
      if item.font ~= first.font or not text then break end
      last, letters = item, letters .. text
      is_plain = is_plain and utf8.len(text) == 1 and item.width > 0 and item.char ~= SPACE
    elseif opens_span(item) or is_open and data_of(item) == "EMC" then
      last, spans[#spans + 1], is_plain, is_open = item, item, false, not is_open
    elseif item.id ~= KERN then
      break
    end
    item = item.next
  end
  return last, letters, spans, is_plain or is_open
end

-- Readers sort such letters by their places, and so get ligatures and marks wrong.
local function spell_words(box)
  local item = box.list
  node.slide(item)
  while item do
    if is_backward(item) then
      local last, letters, spans, is_plain = word_from(item)
      if not is_plain then
        local id, first = item.font, item.prev and item.prev.id == KERN and item.prev or item
        box.list, first = node.insert_before(box.list, first, literal(says("")))
        box.list, last = node.insert_after(box.list, last, literal("EMC"))
        for _, span in ipairs(spans) do box.list = node.remove(box.list, span) end
        local width = node.dimensions(first, last)
        box.list, last = node.insert_after(box.list, last, spelled(letters, id, width))
      end
      item = last
    elseif item.id == node.id("hlist") or item.id == node.id("vlist") then
      spell_words(item)
    end
    item = item.next
  end
  return true
end
luatexbase.add_to_callback("pre_shipout_filter", spell_words, "proofbook")

-- Where one glyph serves a letter and its presentation form, it should stand for the letter.
return function(id)
  local shared = ((font.getfont(id) or {}).hb or {}).shared
  if not (shared and shared.unicodes and shared.nominals) then return end
  for code, glyph in pairs(shared.unicodes) do
    if code < PRESENTATION_FORMS and (shared.nominals[glyph] or 0) >= PRESENTATION_FORMS then
      shared.nominals[glyph] = code
    end
  end
end
