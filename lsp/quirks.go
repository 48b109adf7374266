package lsp

// quirks are where an editor goes its own way. No capability reveals them, so it is known by its name.
type quirks struct {
	waitsOnCommands  bool // it freezes until a command answers, and meanwhile holds back the change that confirms a landing
	skipsStaleEdits  bool // and still answers that they were applied
	zeroIsAnyVersion bool // and its first change goes past 1
	oneLineEnding    bool // new lines get the buffer's, which is LF if the file has both
}

var quirksOf = map[string]quirks{
	"Eglot":  {waitsOnCommands: true},
	"Neovim": {skipsStaleEdits: true, zeroIsAnyVersion: true, oneLineEnding: true},
}
