package index

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"jarvis/index/internal/packed"
	"jarvis/index/syntax"
)

// The cache keeps what was learnt of the files on disk from one run to the next.
// It is disposable: one that is damaged, of another version or cannot be written
// only costs time. Lessons are used where they lie in the loaded bytes.
//
//	version | record ... | CRC-32C of all before
//	record: path | size, modified, changed, inode, sum (8 bytes each) | flags | filter | terms | facts
type cache struct {
	file, version string
	unsaved       atomic.Int64
	saving        sync.Mutex
	loading       chan map[string]record // only the writer goroutine uses it
}

type record struct {
	lesson
	stamp   stamp
	settled bool
}

const (
	flagSettled = 1 << iota
	flagBulky
	causeUnit // the higher bits say why it is set aside
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// startLoading reads the cache while the first scan runs.
func (c *cache) startLoading() {
	loading := make(chan map[string]record, 1)
	c.loading = loading
	go func() { loading <- c.load() }()
}

func (c *cache) load() map[string]record {
	data, err := os.ReadFile(c.file)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	rest, ok := bytes.CutPrefix(data[:end], packed.AppendSection(nil, []byte(c.version)))
	records := map[string]record{}
	for ok && len(rest) > 0 {
		var path, facts []byte
		path, rest = packed.ReadSection(rest)
		number := func(i int) uint64 { return binary.LittleEndian.Uint64(rest[8*i:]) }
		flags := rest[40]
		d := &digest{sum: number(4), bulky: flags&flagBulky != 0}
		r := record{lesson{digest: d}, stamp{int64(number(0)), int64(number(1)), int64(number(2)), number(3)}, flags&flagSettled != 0}
		d.filter, rest = packed.ReadSection(rest[41:])
		d.terms, rest = packed.ReadSection(rest)
		if facts, rest = packed.ReadSection(rest); len(facts) > 0 {
			r.parsed = &parsed{*syntax.Load(facts), d.sum, syntax.Cause(flags / causeUnit)}
		}
		if len(d.filter) == 0 {
			d.filter = nil
		}
		records[string(path)] = r
	}
	return records
}

// restore gives the files of the first scan what the cache knows of them.
func (c *cache) restore(files []*file) {
	if c.loading == nil {
		return
	}
	records := <-c.loading
	c.loading = nil
	for _, f := range files {
		switch r, ok := records[f.path]; {
		case !ok:
		case r.settled && r.stamp == f.stamp:
			f.digest.Store(r.digest)
			f.parsed.Store(r.parsed)
			f.examined.Store(true)
		default:
			f.earlier.Store(&r.lesson)
		}
	}
}

// save writes the cache if at least so many files were learnt since the last time, and reports whether they were.
func (c *cache) save(snapshot *Snapshot, atLeast int) bool {
	c.saving.Lock()
	defer c.saving.Unlock()
	if c.unsaved.Load() < int64(atLeast) {
		return false
	}
	c.unsaved.Store(0)
	if c.file != "" && snapshot != nil && snapshot.refusal == nil && c.write(snapshot) != nil {
		_ = os.Remove(c.file + ".new")
	}
	return true
}

// There is no flush to disk: after a power cut, the checksum fails.
func (c *cache) write(snapshot *Snapshot) error {
	if err := os.MkdirAll(filepath.Dir(c.file), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(c.file+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer out.Close() //nolint:errcheck // a short file fails its checksum
	checksum := crc32.New(castagnoli)
	buffered := bufio.NewWriterSize(io.MultiWriter(out, checksum), 1<<20)
	encoded := packed.AppendSection(nil, []byte(c.version))
	snapshot.disk.walk(func(dir *folder) bool {
		for _, f := range dir.files {
			encoded = appendRecord(encoded, f)
		}
		_, err = buffered.Write(encoded)
		encoded = encoded[:0]
		return err == nil
	})
	if err := buffered.Flush(); err != nil {
		return err
	}
	if _, err := out.Write(binary.LittleEndian.AppendUint32(nil, checksum.Sum32())); err != nil {
		return err
	}
	return os.Rename(out.Name(), c.file)
}

func appendRecord(out []byte, f *file) []byte {
	l, complete := f.lesson()
	var flags byte
	if earlier := f.earlier.Load(); !complete && earlier != nil {
		l = *earlier // not checked yet, so kept without trust in the stamp
	} else if !complete {
		return out
	} else if f.settled.Load() {
		flags = flagSettled
	}
	if l.digest.unread {
		return out
	}
	if l.digest.bulky {
		flags |= flagBulky
	}
	var facts []byte
	if l.parsed != nil {
		facts, flags = l.parsed.Bytes(), flags|byte(l.parsed.aside)*causeUnit
	}
	out = packed.AppendSection(out, []byte(f.path))
	for _, number := range []uint64{uint64(f.stamp.size), uint64(f.stamp.modified), uint64(f.stamp.changed), f.stamp.inode, l.digest.sum} {
		out = binary.LittleEndian.AppendUint64(out, number)
	}
	return packed.AppendSection(packed.AppendSection(packed.AppendSection(append(out, flags), l.digest.filter), l.digest.terms), facts)
}
