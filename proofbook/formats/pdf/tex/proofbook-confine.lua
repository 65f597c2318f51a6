-- What openin_any=p does for XeTeX: no absolute path, parent folder or hidden file.
-- LuaTeX cannot be given that setting, since its font loader opens files by absolute paths.
local function finder(kind)
  return function(name)
    local bare = name:gsub('"', ""):gsub("^%./", "")
    if bare:find("^[/~]") or bare:find("%$") or ("/" .. bare):find("/%.") then
      texio.write_nl("term and log", "Not reading from " .. name .. " (openin_any = p).")
      return nil
    end
    return kpse.find_file(bare, kind)
  end
end

local find_tex = finder("tex")
luatexbase.add_to_callback("find_read_file", function(_, name) return find_tex(name) end, "proofbook")
luatexbase.add_to_callback("find_data_file", find_tex, "proofbook")
luatexbase.add_to_callback("find_image_file", find_tex, "proofbook")
