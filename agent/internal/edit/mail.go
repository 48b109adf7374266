package edit

import (
	"slices"
	"strings"

	"jarvis/agent/internal/lazy"
)

var (
	mailStart   = lazy.Pattern(`^(From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001|Subject: \[)`)
	coverLetter = lazy.Pattern(`^Subject: \[[^\]]*\b0+/\d+\]`)
	statSummary = lazy.Pattern(`^ \d+ files? changed`)
	multipart   = lazy.Pattern(`^Content-Type: multipart/mixed; boundary="(.+)"`)
	gitVersion  = lazy.Pattern(`^\d+\.\d+`)
)

// diffsIn returns the ranges of lines that may hold a diff: all of them, or a part of each mail.
// A mail's message is never read, because it may quote anything.
func diffsIn(lines []string) []span {
	var parts []span
	start, isMail := 0, false
	endPart := func(end int) {
		part := diffIn(lines[start:end], isMail)
		parts = append(parts, span{start + part.start, start + part.end})
	}
	for i, line := range lines {
		// A subject starts a mail only if it has lost its first line.
		if hasAnyPrefix(line, "From ", "Subject: ") && mailStart().MatchString(line) && (!isMail || line[0] == 'F') {
			endPart(i)
			start, isMail = i, true
		}
	}
	endPart(len(lines))
	return parts
}

func diffIn(lines []string, isMail bool) span {
	if !isMail {
		return span{0, signatureStart(lines, false)}
	}
	headers := lines[:max(slices.Index(lines, "\n"), 0)]
	if slices.ContainsFunc(headers, coverLetter().MatchString) {
		return span{}
	}
	if i := slices.IndexFunc(headers, multipart().MatchString); i >= 0 {
		if part, ok := lastAttachment(lines, "--"+multipart().FindStringSubmatch(headers[i])[1]); ok {
			return part
		}
	}
	start := messageLength(lines)
	return span{start, start + signatureStart(lines[start:], true)}
}

// lastAttachment finds the diff that format-patch --attach or --inline wrote.
func lastAttachment(mail []string, boundary string) (span, bool) {
	end := slices.Index(mail, boundary+"--\n")
	for i := end - 1; i >= 0; i-- {
		if mail[i] == boundary+"\n" {
			return span{i + 1, end}, true
		}
	}
	return span{}, false
}

// messageLength returns how many lines of a mail come before its diff.
func messageLength(mail []string) int {
	if end := diffstatEnd(mail); end > 0 {
		return end
	}
	for i, line := range mail[:len(mail)-1] {
		if strings.HasPrefix(line, gitHeader) && isGitDetail(mail[i+1]) {
			return i
		}
	}
	if rule := slices.Index(mail, "---\n"); rule >= 0 {
		return rule + 1
	}
	if first := slices.IndexFunc(mail, isHeader); first > 0 {
		return first - 1
	}
	return len(mail)
}

// diffstatEnd returns where a mail's last diffstat ends, or 0. That is a paragraph
// of indented lines, one of which counts the files, with a diff right after it.
func diffstatEnd(mail []string) int {
	end, indented, counted := 0, false, false
	for i, line := range mail {
		switch {
		case line == "\n" && counted && i+1 < len(mail) && hasAnyPrefix(mail[i+1], "diff ", "--- ", "Index: "):
			end, counted = i, false
		case line == "\n" || line == "---\n":
			indented, counted = true, false
		case line[0] != ' ':
			indented, counted = false, false
		case indented && statSummary().MatchString(line):
			counted = true
		}
	}
	return end
}

// signatureStart returns where a diff's signature starts, or its length.
// The same "-- " could be a removed line, so what follows it decides.
func signatureStart(lines []string, isMail bool) int {
	for i, line := range slices.Backward(lines) {
		if line == "-- \n" && i+1 < len(lines) && !isHunkLine(lines[i+1]) && (isMail || gitVersion().MatchString(lines[i+1])) {
			return i
		}
		if isChange(line) || isHeader(line) {
			break
		}
	}
	return len(lines)
}
