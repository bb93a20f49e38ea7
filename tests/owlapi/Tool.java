import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.Supplier;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.io.FileDocumentSource;
import org.semanticweb.owlapi.io.RDFParserMetaData;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** OWLAPI, the library under Protégé. Arguments are commands, run in turn on one ontology. */
public class Tool {
    static final Map<String, Supplier<OWLDocumentFormat>> FORMATS = Map.of(
        "rdfxml", RDFXMLDocumentFormat::new,
        "turtle", TurtleDocumentFormat::new,
        "owlxml", OWLXMLDocumentFormat::new);

    static OWLOntology load(String path) throws Exception {
        OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
        // No import is ever fetched.
        manager.getIRIMappers().add(iri -> IRI.create(new File(path + ".absent")));
        return manager.loadOntologyFromOntologyDocument(
            new FileDocumentSource(new File(path)),
            new OWLOntologyLoaderConfiguration()
                .setMissingImportHandlingStrategy(MissingImportHandlingStrategy.SILENT));
    }

    public static void main(String[] args) throws Exception {
        OWLOntology ontology = null;
        for (int at = 0; at < args.length; at++) {
            final OWLOntology current = ontology;
            switch (args[at]) {
                case "load" -> ontology = load(args[++at]);
                case "check" -> {
                    new OWL2DLProfile().checkOntology(current).getViolations()
                        .forEach(v -> System.out.println("violation " + v));
                    ((RDFParserMetaData) current.getFormat().getOntologyLoaderMetaData().get())
                        .getUnparsedTriples().forEach(t -> System.out.println("unparsed " + t));
                }
                case "add" -> current.addAxioms(load(args[++at]).axioms());
                case "remove" -> current.removeAxioms(load(args[++at]).logicalAxioms());
                case "delete" -> {
                    IRI iri = IRI.create(args[++at]);
                    current.remove(current.referencingAxioms(iri).toList());
                    current.remove(current.annotationAssertionAxioms(iri).toList());
                }
                case "holds" -> load(args[++at]).axioms().filter(a -> !current.containsAxiom(a))
                    .forEach(a -> System.out.println("lost " + a));
                case "save" -> {
                    OWLDocumentFormat format = FORMATS.get(args[++at]).get();
                    try (OutputStream out = new FileOutputStream(args[++at])) {
                        current.saveOntology(format, out);
                    }
                }
                default -> throw new IllegalArgumentException(args[at]);
            }
        }
    }
}
