# /// script
# [tool.proofbook]
# run = "sh faces.sh"
# claims.six = "骰子有六个面。"
# ///
faces=$(printf '%s\n' 1 2 3 4 5 6 | wc -l)
echo "@measured count = $faces"
[ $faces -eq 6 ] && echo "@claim six = true" || echo "@claim six = false"
