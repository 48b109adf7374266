package acp

import (
	"regexp"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// verbatim keeps a text from being read as Markdown, with a fence that it cannot close.
func verbatim(content string) []sdk.ToolCallContent {
	fence := "```"
	for strings.Contains(content, fence) {
		fence += fence
	}
	return []sdk.ToolCallContent{sdk.ToolContent(sdk.TextBlock(fence + "\n" + strings.TrimSuffix(strings.ToValidUTF8(content, "\uFFFD"), "\n") + "\n" + fence))}
}

// diffs gives each hunk of a patch as its two sides, which is the form that editors draw.
func (s *session) diffs(patch string) (content []sdk.ToolCallContent) {
	path, start := "", 0
	header := regexp.MustCompile(`(?m)^(?:--- (.*)\n\+\+\+ (.*)|\*\*\* (?:Add|Update|Delete) File: (.*))\n`)
	for _, at := range header.FindAllStringSubmatchIndex(patch, -1) {
		if path != "" && patch[at[0]] == '-' && !strings.HasPrefix(patch[at[1]:], "@@") { // a changed line that began with --
			continue
		}
		content = append(content, s.sides(patch[start:at[0]], path)...)
		for group := 2; group < len(at); group += 2 {
			if at[group] >= 0 && !strings.HasPrefix(patch[at[group]:], "/dev/null") {
				path = pathIn(patch[at[group]:at[group+1]])
			}
		}
		start = at[1]
	}
	return append(content, s.sides(patch[start:], path)...)
}

// pathIn reads a header. Git quotes a name with its prefix, and a draft without.
func pathIn(header string) string {
	name, _, _ := strings.Cut(strings.TrimSpace(header), "\t")
	if strings.HasPrefix(name, `"a/`) || strings.HasPrefix(name, `"b/`) {
		name = `"` + name[3:]
	} else if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
		name = name[2:]
	}
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// sides is diffs for one file's hunks. One with no lines, such as a change of mode, is given as its heading.
func (s *session) sides(hunks, path string) (content []sdk.ToolCallContent) {
	if path == "" {
		return nil
	}
	for hunk := range strings.SplitSeq("\n"+hunks, "\n@@") {
		heading, body, _ := strings.Cut(hunk, "\n")
		var before, after strings.Builder
		for line := range strings.Lines(strings.TrimSuffix(body, "\n") + "\n") {
			if line[0] == ' ' || line[0] == '-' {
				before.WriteString(line[1:])
			}
			if line[0] == ' ' || line[0] == '+' {
				after.WriteString(line[1:])
			}
		}
		note, _, _ := strings.Cut(strings.TrimSpace(heading), " @@")
		if strings.Contains(heading, " @@") && !strings.HasPrefix(note, "-") {
			content = append(content, verbatim(path+": "+note)...)
		}
		if before.String() != after.String() {
			content = append(content, sdk.ToolDiffContent(s.absolute(path), after.String(), before.String()))
		}
	}
	return content
}
