package fakeeks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// marshal writes one of the SDK's output types as EKS would. The SDK can only read that form.
func marshal(output any) ([]byte, error) { return json.Marshal(wireValue(reflect.ValueOf(output))) }

func wireValue(v reflect.Value) any {
	v = reflect.Indirect(v)
	if moment, ok := reflect.TypeAssert[time.Time](v); ok {
		return moment.Unix()
	}
	switch v.Kind() {
	case reflect.Struct:
		members := map[string]any{}
		for field, value := range v.Fields() {
			unset := value.IsZero() && value.Kind() != reflect.Bool
			if field.IsExported() && !unset {
				members[strings.ToLower(field.Name[:1])+field.Name[1:]] = wireValue(value)
			}
		}
		return members
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = wireValue(v.Index(i))
		}
		return items
	default:
		return v.Interface()
	}
}

type apiError struct{ code, message string }

func (e *apiError) Error() string { return e.code + ": " + e.message }

func refuse(code, format string, args ...any) error {
	return &apiError{code, fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error {
	return refuse("InvalidParameterException", format, args...)
}

func notFound(format string, args ...any) error {
	return refuse("ResourceNotFoundException", format, args...)
}

func inUse(format string, args ...any) error {
	return refuse("ResourceInUseException", format, args...)
}

func writeError(w http.ResponseWriter, err error) {
	// A fault in the stand-in's surroundings is sent as a client error, which nobody retries.
	answer := &apiError{"ClientException", "the EKS stand-in failed: " + err.Error()}
	errors.As(err, &answer)
	statuses := map[string]int{
		"ResourceNotFoundException":   http.StatusNotFound,
		"ResourceInUseException":      http.StatusConflict,
		"UnrecognizedClientException": http.StatusForbidden,
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Amzn-Errortype", answer.code)
	w.WriteHeader(cmp.Or(statuses[answer.code], http.StatusBadRequest))
	_ = json.NewEncoder(w).Encode(map[string]string{"message": answer.message})
}

// page cuts the page that the call asks for out of all, and returns the next page's token.
func page[T any](s *Server, c *call, all []T) (items []T, next *string) {
	start, _ := strconv.Atoi(c.FormValue("nextToken"))
	size := s.config.PageSize
	if asked, _ := strconv.Atoi(c.FormValue("maxResults")); asked > 0 {
		size = min(size, asked)
	}
	start = min(max(start, 0), len(all))
	end := min(start+size, len(all))
	if end < len(all) {
		next = new(strconv.Itoa(end))
	}
	return append([]T{}, all[start:end]...), next
}

// admits reports whether a value passes one of the call's optional filters.
func (c *call) admits(filter, value string) bool {
	return cmp.Or(c.FormValue(filter), value) == value
}
