package dev.tarn.cli;

import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_SYNOPSIS;

import java.lang.reflect.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Lays out every --help alike: what must be given, the command's own flags, then shared ones. */
final class HelpPage {
  private static final String TABLE = "The table's layout and settings";
  private static final String READING = "Reading files, where they are ambiguous";
  private static final String RESOURCES = "Resources";
  private static final String COMMON = "General";
  private static final Map<Class<?>, String> HEADINGS =
      Map.of(
          TableFlags.class, TABLE,
          SettingFlags.class, TABLE,
          ReadFlags.class, READING,
          EngineFlags.class, RESOURCES,
          WorkerFlags.class, RESOURCES,
          TableCommand.class, COMMON,
          Main.class, COMMON);

  private HelpPage() {}

  /** Applies to a command and to those below it. */
  static void applyTo(CommandLine root) {
    Map<String, IHelpSectionRenderer> sections = new LinkedHashMap<>(root.getHelpSectionMap());
    sections.put(SECTION_KEY_SYNOPSIS, HelpPage::synopsis);
    sections.put(SECTION_KEY_OPTION_LIST, HelpPage::options);
    root.setHelpSectionMap(sections).setUsageHelpWidth(100);
  }

  private static String synopsis(Help help) {
    CommandSpec command = help.commandSpec();
    if (command.usageMessage().customSynopsis().length > 0) {
      return help.customSynopsis();
    }
    StringJoiner line = new StringJoiner(" ", "", "\n").add(command.qualifiedName());
    if (!command.subcommands().isEmpty()) {
      line.add(command.usageMessage().synopsisSubcommandLabel());
    }
    command.positionalParameters().stream()
        .map(
            parameter ->
                help.parameterLabelRenderer()
                    .renderParameterLabel(parameter, help.ansi(), List.of()))
        .forEach(label -> line.add(label.toString()));
    command.options().stream()
        .filter(OptionSpec::required)
        .forEach(option -> line.add(option.longestName() + " " + option.paramLabel()));
    return line.add("[OPTIONS]").toString();
  }

  private static String options(Help help) {
    StringBuilder text = new StringBuilder();
    for (String heading : List.of("", TABLE, READING, RESOURCES, COMMON)) {
      List<OptionSpec> options =
          help.commandSpec().options().stream()
              .filter(option -> !option.hidden() && heading(option).equals(heading))
              .toList();
      if (!options.isEmpty()) {
        Help.Layout layout = help.createDefaultLayout();
        layout.addAllOptions(options, help.parameterLabelRenderer());
        text.append(heading.isEmpty() ? "" : "\n" + heading + ":\n").append(layout);
      }
    }
    return text.toString();
  }

  private static String heading(OptionSpec option) {
    return option.userObject() instanceof Field field
        ? HEADINGS.getOrDefault(field.getDeclaringClass(), "")
        : "";
  }
}
