//go:build e2e || charts

package rig

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// serve is the one endpoint of all services. It logs a call, and passes it through the test's
// intercepts, newest first, to whatever implements it.
func (r *Rig) serve(w http.ResponseWriter, request *http.Request) {
	if host, _, _ := strings.Cut(request.Host, ":"); request.Method == http.MethodConnect || !strings.HasSuffix("."+host, ".127.0.0.1") {
		refuseOutside(w, request)
		return
	}
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	request.Body, request.ContentLength, request.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	call := r.identify(request, body)
	handler := r.implementation(call)
	if r.signer(request).unlogged {
		handler.ServeHTTP(w, request)
		return
	}

	r.mu.Lock()
	index := len(r.calls)
	r.calls = append(r.calls, call)
	for _, intercept := range r.intercepts {
		if call.is(intercept.pattern) {
			handler = intercept.wrap(call, handler)
		}
	}
	r.mu.Unlock()

	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, request)
	r.mu.Lock()
	r.calls[index].Status = reply.Code
	r.mu.Unlock()
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

func refuseOutside(w http.ResponseWriter, request *http.Request) {
	http.Error(w, "the rig does not serve "+request.Host, http.StatusForbidden)
}

type intercept struct {
	pattern string
	wrap    func(Call, http.Handler) http.Handler
}

// Intercept lets wrap choose the handler of the calls that match a pattern, such as "iam:Get*". It
// can return next to let a call through. It must not call the rig, though its handler may.
func (r *Rig) Intercept(pattern string, wrap func(call Call, next http.Handler) http.Handler) (undo func()) {
	added := &intercept{pattern, wrap}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.intercepts = append(r.intercepts, added)
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.intercepts = slices.DeleteFunc(r.intercepts, func(other *intercept) bool { return other == added })
	}
}

// Answer gives the matching calls to a handler, such as JSON or Error.
func (r *Rig) Answer(pattern string, handler http.Handler) (undo func()) {
	return r.Intercept(pattern, func(Call, http.Handler) http.Handler { return handler })
}

// Deny refuses the matching calls as IAM would.
func (r *Rig) Deny(pattern string) (undo func()) {
	return r.Intercept(pattern, func(call Call, _ http.Handler) http.Handler { return denial(call) })
}

// Hold keeps calls waiting, so that a test can act at a known point of a command.
type Hold struct {
	reached           chan struct{}
	released, dropped chan struct{}
	undo              func()
	process           *Process
	once              sync.Once
}

// Hold stops the matching calls before they take effect. One whose caller dies never does.
func (r *Rig) Hold(pattern string) *Hold { return r.hold(pattern, false) }

// HoldReply lets the matching calls take effect, and withholds their answers.
func (r *Rig) HoldReply(pattern string) *Hold { return r.hold(pattern, true) }

func (r *Rig) hold(pattern string, actFirst bool) *Hold {
	h := &Hold{reached: make(chan struct{}), released: make(chan struct{}), dropped: make(chan struct{})}
	reach := sync.OnceFunc(func() { close(h.reached) })
	h.undo = r.Intercept(pattern, func(_ Call, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if actFirst {
				next.ServeHTTP(w, request)
			}
			reach()
			select {
			case <-h.released:
				if !actFirst {
					next.ServeHTTP(w, request)
				}
			case <-h.dropped:
			case <-request.Context().Done():
			}
		})
	})
	return h
}

// Await waits until a call is held. The test fails if the process ends first.
func (h *Hold) Await(p *Process) {
	p.t.Helper()
	h.process = p
	if p.await(h.reached); p.ended() {
		p.t.Fatalf("%s ended before the held call:\n%s", p.name, p.Output())
	}
}

// Release lets later calls through, and the waiting ones unless the awaited process has ended.
func (h *Hold) Release() {
	h.once.Do(func() {
		h.undo()
		if h.process != nil && h.process.ended() {
			close(h.dropped)
		} else {
			close(h.released)
		}
	})
}
