# For servers that handle health information (HIPAA Safe Harbor).
# Names, dates and diagnoses have no shape that a detector could find, so a log keeps only the
# fields listed here, and free text only the words that logs and programs use. Check that your
# servers put nothing about a patient into those fields, or into `logger`.
# Nothing is hashed or partly shown, because Safe Harbor allows no code derived from the data.
# Errors are masked but keep their words, which the model needs, so a name in one can pass.
# Successful tool results are not masked.
version: 1

fields:
  allow:
    - keep: [event, tool, error_code, status_code, count, attempt, duration_ms,
             message, msg, level, time, timestamp]
  otherwise: omit

words: { otherwise: mask }

mask:
  actions: { personal: replace, internal: replace }
  personal_names: [mrn, medical_record_number, patient, patient_id, patient_name, member_id,
                   subscriber_id, beneficiary_id, diagnosis, admission_date, discharge_date]
  custom:
    - id: medical_record
      pattern: '(?i)\b(?:mrn|medical record(?: number| no\.?)?)[ #-]{1,3}[a-z]{0,4}-?\d[\d-]{3,}'

channels: { errors: all }

tests:
  - name: only the listed fields stay
    data: { event: admitted, duration_ms: 41, name: Ottoline Fenn, born: 1961-04-09, ward: oncology }
    gone: [Ottoline, "1961", oncology]
    kept: [admitted, duration_ms, payload_omitted]
  - name: free text keeps only the words of logs
    data: "database pool exhausted: ottoline fenn starts chemotherapy"
    gone: [ottoline, fenn, chemotherapy]
    kept: [database pool exhausted]
  - name: a diagnosis goes whole, as personal data
    data: { event: "saved diagnosis=chronic back pain" }
    gone: [chronic, back, pain]
    kept: ["[REDACTED:personal_field]"]
  - name: identifiers are masked even in a kept field, and leave no code behind
    data: { event: lookup of MRN 00482913 by ada@example.org }
    gone: ["00482913", ada@example.org]
    kept: [lookup, "[REDACTED:email]"]
