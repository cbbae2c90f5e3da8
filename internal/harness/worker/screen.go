package worker

import (
	"slices"

	"github.com/metamorph-go/metamorph/internal/law"
)

// A Screening asks the worker to check a law by itself, which saves the two
// trips through a pipe that are most of the cost of a small call.
type Screening struct {
	Subject  *law.Subject
	Law      law.Law
	Effort   law.Effort
	Bindings []Binding // of the subject, and then of each of the law's partners
}

// PutScreening appends a screening.
func (m *Message) PutScreening(s Screening) {
	m.putSubject(s.Subject, s.Bindings[0])
	m.putText(s.Law.Relation.Name)
	m.putText(s.Law.Only)
	m.putForms(s.Law)
	m.putBool(s.Law.Partial)
	m.PutInt(len(s.Law.Partners))
	for i, partner := range s.Law.Partners {
		m.putSubject(partner, s.Bindings[1+i])
	}
	m.PutInt(s.Effort.Rounds)
	m.putBool(s.Effort.Preview)
	putList(m, s.Effort.Classes, (*Message).putClass)
}

func (m *Message) putClass(c law.Class) { m.putText(string(c)) }
func (m *Message) takeClass() law.Class { return law.Class(m.takeText()) }

// screen answers a screening. The verdict has no counterexample.
func (w *server) screen(request, reply *Message) {
	subject := w.takeSubject(request)
	l := law.Law{Relation: law.Lookup(request.takeText())[0], Only: request.takeText()}
	l.Forms, l.Partial = request.takeForms(l.Relation), request.takeBool()
	l.Partners = takeList(request, w.takeSubject)
	v := subject.Try(l, law.Effort{Rounds: request.TakeInt(), Preview: request.takeBool(), Classes: takeList(request, (*Message).takeClass)})
	reply.putText(string(v.Status))
	reply.putForms(v.Law)
	reply.putBool(v.Vacuous)
	reply.putBool(v.IllConditioned)
	reply.putFloat(v.Agreement)
	reply.putClass(v.BrokenBy)
}

// TakeVerdict removes the answer to a screening of l from the front.
func (m *Message) TakeVerdict(l law.Law) law.Verdict {
	status := law.Status(m.takeText())
	l.Forms, l.Partial = m.takeForms(l.Relation), false
	return law.Verdict{Status: status, Law: l, Vacuous: m.takeBool(), IllConditioned: m.takeBool(), Agreement: m.takeFloat(), BrokenBy: m.takeClass()}
}

// putForms appends the forms of l, each of which must be its relation's own or Free.
func (m *Message) putForms(l law.Law) {
	putList(m, l.Forms, func(m *Message, f law.Form) {
		m.putText(f.Name)
		m.putBool(f.HasConstant())
		m.putFloat(f.Constant)
	})
}

func (m *Message) takeForms(r *law.Relation) []law.Form {
	forms := append(slices.Clip(r.Forms), law.Free)
	return takeList(m, func(m *Message) law.Form {
		name, fixed, constant := m.takeText(), m.takeBool(), m.takeFloat()
		f := forms[slices.IndexFunc(forms, func(f law.Form) bool { return f.Name == name })]
		if fixed {
			return f.By(constant)
		}
		return f
	})
}

func (m *Message) putSubject(s *law.Subject, b Binding) {
	var body Message
	body.PutBinding(b)
	putList(&body, s.Params, (*Message).putParam)
	body.PutInt(s.Shortest)
	putList(&body, s.Lengths, (*Message).PutInt)
	body.PutFloats(s.Landmarks)
	putList(&body, s.Examples, (*Message).PutValues)
	body.putWord(s.Seed)
	m.putText(string(body.data))
}

// takeSubject returns the same subject for the same description, so that its laws share their first calls.
func (w *server) takeSubject(m *Message) *law.Subject {
	description := m.takeText()
	if w.subjects[description] == nil {
		body := &Message{[]byte(description)}
		b := body.TakeBinding()
		w.subjects[description] = &law.Subject{
			Call:      w.callable(w.table[b.Func], b),
			Params:    takeList(body, (*Message).takeParam),
			Shortest:  body.TakeInt(),
			Lengths:   takeList(body, (*Message).TakeInt),
			Landmarks: body.TakeFloats(),
			Examples:  takeList(body, (*Message).TakeValues),
			Seed:      body.takeWord(),
		}
	}
	return w.subjects[description]
}

func (m *Message) putParam(p law.Param) {
	m.putText(p.Name)
	m.PutInt(int(p.Role))
	m.PutInt(int(p.Kind))
	m.PutInt(int(p.Rows))
	m.PutInt(int(p.Cols))
	m.putFloat(p.Range.Lo)
	m.putFloat(p.Range.Hi)
	m.PutInt(int(p.Structure))
	m.PutValues(p.Choices)
	putList(m, p.AtLeast, (*Message).putText)
	m.putBool(p.Window)
	m.putBool(p.Optional)
	m.putBool(p.Written)
}

func (m *Message) takeParam() law.Param {
	return law.Param{
		Name:      m.takeText(),
		Role:      law.Role(m.TakeInt()),
		Kind:      law.Kind(m.TakeInt()),
		Rows:      law.Dim(m.TakeInt()),
		Cols:      law.Dim(m.TakeInt()),
		Range:     law.Range{Lo: m.takeFloat(), Hi: m.takeFloat()},
		Structure: law.Structure(m.TakeInt()),
		Choices:   m.TakeValues(),
		AtLeast:   takeList(m, (*Message).takeText),
		Window:    m.takeBool(),
		Optional:  m.takeBool(),
		Written:   m.takeBool(),
	}
}
