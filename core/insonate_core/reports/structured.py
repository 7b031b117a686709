"""A DICOM structured report (TID 5000), which files with its study and so keeps the patient's identity."""

import io
from datetime import datetime
from importlib.metadata import version

import pydicom
from pydicom import Dataset, uid
from pydicom.sr.codedict import codes
from pydicom.sr.coding import Code

from insonate_core.assessment.results import Assessment
from insonate_core.errors import InsonateError
from insonate_core.reports import wording
from insonate_core.scans import Scan
from insonate_core.scans.dicom import Dicom
from insonate_core.terms import Measure, Vessel

_RATIO, _CM_S = Code("1", "UCUM", "no units"), Code("cm/s", "UCUM", "cm/s")
_MEASURES = {
    Measure.PI: (Code("12008-9", "LN", "Pulsatility Index"), _RATIO),
    Measure.RI: (Code("12023-8", "LN", "Resistivity Index"), _RATIO),
    Measure.SD: (Code("12144-2", "LN", "Systolic to Diastolic Velocity Ratio"), _RATIO),
    Measure.PSV: (Code("11726-7", "LN", "Peak Systolic Velocity"), _CM_S),
    Measure.EDV: (Code("11653-3", "LN", "End Diastolic Velocity"), _CM_S),
    Measure.TAMAX: (Code("11692-1", "LN", "Time averaged peak velocity"), _CM_S),
    Measure.HEART_RATE: (Code("11948-7", "LN", "Fetal Heart Rate"), Code("{H.B.}/min", "UCUM", "BPM")),
}
_VESSELS = {
    Vessel.UMBILICAL: (codes.SCT.PelvicVascularStructure, codes.SCT.UmbilicalArtery, "5026"),
    Vessel.UTERINE: (codes.SCT.PelvicVascularStructure, codes.SCT.UterineArtery, "5026"),
    Vessel.CEREBRAL: (codes.SCT.EmbryonicVascularStructure, codes.SCT.MiddleCerebralArtery, "5025"),
    Vessel.DUCTUS: (codes.SCT.EmbryonicVascularStructure, Code("367624001", "SCT", "Ductus venosus"), "5025"),
}
_OF_STUDY = (
    *("PatientName", "PatientID", "PatientBirthDate", "PatientSex", "StudyInstanceUID", "StudyID", "StudyDate"),
    *("StudyTime", "AccessionNumber", "ReferringPhysicianName"),
)


def _dataset(**values: object) -> Dataset:
    dataset = Dataset()
    for name, value in values.items():
        setattr(dataset, name, value)
    return dataset


def _coded(code: Code) -> list[Dataset]:
    return [_dataset(CodeValue=code.value, CodingSchemeDesignator=code.scheme_designator, CodeMeaning=code.meaning)]


def _item(kind: str, name: Code, relation: str = "CONTAINS", **values: object) -> Dataset:
    return _dataset(RelationshipType=relation, ValueType=kind, ConceptNameCodeSequence=_coded(name), **values)


def _container(name: Code, items: list[Dataset], template: str | None = None) -> Dataset:
    container = _item("CONTAINER", name, ContinuityOfContent="SEPARATE", ContentSequence=items)
    if template:
        container.ContentTemplateSequence = [_dataset(MappingResource="DCMR", TemplateIdentifier=template)]
    return container


def _content(assessment: Assessment, image: Dataset) -> list[Dataset]:
    frame, context = assessment.doppler, "HAS OBS CONTEXT"
    assert frame
    source = _item("IMAGE", codes.DCM.SourceOfMeasurement, "INFERRED FROM", ReferencedSOPSequence=[image])
    numbers = []
    for measure, value in frame.spectrum.means.items() if frame.spectrum else ():
        name, unit = _MEASURES[measure]
        if measure is Measure.HEART_RATE and frame.vessel in (None, Vessel.UTERINE, Vessel.OTHER):
            name = Code("8867-4", "LN", "Heart rate")  # it may be the mother's
        amount = _dataset(NumericValue=wording.number(measure, value), MeasurementUnitsCodeSequence=_coded(unit))
        numbers.append(_item("NUM", name, MeasuredValueSequence=[amount], ContentSequence=[source]))
    verdicts = [
        _item(
            "TEXT", Code(name, "99INSONATE", name.capitalize()), TextValue=f"{v.outcome}: {v.reason} {v.advice}".strip()
        )
        for name, v in frame.criteria.items()
    ]
    if frame.vessel in _VESSELS:
        region, vessel, template = _VESSELS[frame.vessel]
        site = _item("CODE", codes.SCT.FindingSite, "HAS CONCEPT MOD", ConceptCodeSequence=_coded(region))
        measured = [site, _container(vessel, numbers, template)] if numbers else []
    else:
        measured = [_container(Code("vessel", "99INSONATE", "Vessel not identified"), numbers)] if numbers else []
    notes = [f"{finding.headline}. {finding.detail}" for finding in frame.findings] or [wording.flow_note(frame)]
    notes += filter(None, [wording.centile_note(frame), wording.CAUTION])
    library = _dataset(RelationshipType="CONTAINS", ValueType="IMAGE", ReferencedSOPSequence=[image])
    return [
        _item("CODE", codes.DCM.ObserverType, context, ConceptCodeSequence=_coded(codes.DCM.Device)),
        _item("UIDREF", codes.DCM.DeviceObserverUID, context, UID=uid.generate_uid(entropy_srcs=["Insonate"])),
        _item("TEXT", codes.DCM.DeviceObserverModelName, context, TextValue=f"Insonate, model {assessment.model}"),
        _container(codes.DCM.ImageLibrary, [library]),
        _container(Code("121111", "DCM", "Summary"), [_item("TEXT", codes.DCM.Comment, TextValue=n) for n in notes]),
        *([_container(Code("121070", "DCM", "Findings"), measured)] if measured else []),
        _container(Code("technique", "99INSONATE", "ISUOG criteria"), verdicts),
    ]


def structured_report(scan: Scan, assessment: Assessment) -> bytes:
    tags = scan.tags if isinstance(scan, Dicom) else Dataset()
    if not all(map(tags.get, ("StudyInstanceUID", "SeriesInstanceUID", "SOPInstanceUID", "SOPClassUID"))):
        raise InsonateError("A structured report files with its study, so it needs a DICOM scan that names one.")
    if not assessment.doppler:
        raise InsonateError("A structured report is for a Doppler scan.")
    whole = {"ReferencedSOPClassUID": tags.SOPClassUID, "ReferencedSOPInstanceUID": tags.SOPInstanceUID}
    image = _dataset(**whole, **({"ReferencedFrameNumber": assessment.frame + 1} if assessment.frames > 1 else {}))
    series = _dataset(SeriesInstanceUID=tags.SeriesInstanceUID, ReferencedSOPSequence=[_dataset(**whole)])
    title = Code("125000", "DCM", "OB-GYN Ultrasound Procedure Report")
    report, now = _container(title, _content(assessment, image), "5000"), datetime.now()
    del report.RelationshipType
    report.update(_dataset(**{name: str(tags.get(name) or "") for name in _OF_STUDY}))
    report.update(
        _dataset(
            SOPClassUID=uid.ComprehensiveSRStorage,
            SOPInstanceUID=uid.generate_uid(),
            SeriesInstanceUID=uid.generate_uid(),
            Modality="SR",
            SeriesNumber=900,
            InstanceNumber=1,
            Manufacturer="Insonate",
            SoftwareVersions=version("insonate"),
            ContentDate=f"{now:%Y%m%d}",
            ContentTime=f"{now:%H%M%S}",
            CompletionFlag="COMPLETE",
            VerificationFlag="UNVERIFIED",
            ReferencedPerformedProcedureStepSequence=[],
            PerformedProcedureCodeSequence=[],
            CurrentRequestedProcedureEvidenceSequence=[
                _dataset(StudyInstanceUID=tags.StudyInstanceUID, ReferencedSeriesSequence=[series])
            ],
        )
    )
    if issuer := tags.get("IssuerOfPatientID"):
        report.IssuerOfPatientID = issuer
    latin = all(max(str(element.value), default="") <= "ÿ" for element in report.iterall() if element.VR != "SQ")
    report.SpecificCharacterSet = "ISO_IR 100" if latin else "ISO_IR 192"  # older archives cannot show UTF-8
    report.file_meta = pydicom.dataset.FileMetaDataset()
    report.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    report.save_as(content := io.BytesIO(), enforce_file_format=True)
    return content.getvalue()
