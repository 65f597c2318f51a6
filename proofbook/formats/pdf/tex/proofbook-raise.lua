-- Raises each glyph by the height that an attribute gives it.
local GLYPH, DISC, HLIST, VLIST = node.id("glyph"), node.id("disc"), node.id("hlist"), node.id("vlist")

return function(attribute)
  local function raise(box)
    for item, id in node.traverse(box.list) do
      if id == GLYPH then
        item.yoffset = item.yoffset + (node.has_attribute(item, attribute) or 0)
      elseif id == DISC then -- as a hyphen is
        raise({list = item.replace})
      elseif id == HLIST or id == VLIST then
        raise(item)
      end
    end
    return true
  end
  luatexbase.add_to_callback("pre_shipout_filter", raise, "proofbook raise")
end
