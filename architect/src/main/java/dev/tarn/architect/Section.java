package dev.tarn.architect;

import static java.util.stream.Collectors.joining;

import dev.tarn.schema.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One mapping of a design: it gives its fields as typed values, and takes findings about them. */
final class Section {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cs}&&[^\\t]]");
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\w$.< -]{1,80}");
  private static final Pattern WORD = Pattern.compile("(?<![^\\s`])[^\\s`@=]*+[@=][^\\s`]*+");

  private final Collection<Finding> findings;
  private final String path;
  private final int line;
  private final Map<String, Node.Member> members = new LinkedHashMap<>();

  Section(Collection<Finding> findings, String path, int line, Node node) {
    this.findings = findings;
    this.path = path;
    this.line = line;
    if (node instanceof Node.Members map) {
      for (Node.Member member : map.members()) {
        Node.Member first = members.putIfAbsent(member.name(), member);
        if (first != null) {
          report(
              Code.DESIGN_CONTRACT_INVALID,
              member.name(),
              member.line(),
              shown(member.name()) + " is given twice, first on line " + first.line() + ".",
              "Keep one.");
        }
      }
    } else if (!(node instanceof Node.Blank)) {
      findings.add(
          new Finding(
              Code.DESIGN_CONTRACT_INVALID,
              line,
              path,
              path + " must have fields.",
              "Write them below it, each as name: value."));
    }
  }

  /** Reports every field that is not one of these. */
  Section allowing(List<String> known) {
    for (String name : members.keySet()) {
      if (!known.contains(name)) {
        String fix =
            known.stream()
                .filter(other -> !members.containsKey(other) && resembles(token(name), other))
                .findFirst()
                .map(other -> "Write " + other + ".")
                .orElseGet(
                    () -> "Remove it; the fields here are " + String.join(", ", known) + ".");
        invalid(
            name,
            shown(name) + " is not a field of " + (path.isEmpty() ? "a design" : path) + ".",
            fix);
      }
    }
    return this;
  }

  /** Equal but for two neighbouring characters at most. */
  private static boolean resembles(String one, String other) {
    int shorter = Math.min(one.length(), other.length());
    int same = 0;
    while (same < shorter && one.charAt(same) == other.charAt(same)) {
      same++;
    }
    for (int back = 1;
        same < shorter && one.charAt(one.length() - back) == other.charAt(other.length() - back);
        back++) {
      same++;
    }
    return same >= Math.max(3, Math.max(one.length(), other.length()) - 2);
  }

  /** A field's name, unless it looks like a value that strayed, which could be a secret. */
  static String shown(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : "(a name with odd characters)";
  }

  List<String> names() {
    return List.copyOf(members.keySet());
  }

  /** Whether the field has a value, be it a wrong one. */
  boolean has(String name) {
    Node node = value(name);
    return !(node instanceof Node.Blank
        || (node instanceof Node.Text text && text.text().isEmpty())
        || (node instanceof Node.Items list && list.items().isEmpty())
        || (node instanceof Node.Members map && map.members().isEmpty()));
  }

  private Node value(String name) {
    Node.Member member = members.get(name);
    return member == null ? new Node.Blank(line) : member.value();
  }

  private int line(String name) {
    Node.Member member = members.get(name);
    return member == null ? line : member.line();
  }

  private String path(String name) {
    return (path.isEmpty() ? "" : path + ".") + shown(name);
  }

  void report(Code code, String name, String reason, String fix) {
    report(code, name, line(name), reason, fix);
  }

  void report(Code code, String name, int at, String reason, String fix) {
    findings.add(new Finding(code, at, path(name), redacted(reason), redacted(fix)));
  }

  /** An address with credentials may have strayed to where a column's name belongs. */
  private static String redacted(String text) {
    return WORD.matcher(text)
        .replaceAll(
            word ->
                Addresses.holdsSecret(word.group())
                    ? "(left out)"
                    : Matcher.quoteReplacement(word.group()));
  }

  void invalid(String name, String reason, String fix) {
    report(Code.DESIGN_CONTRACT_INVALID, name, reason, fix);
  }

  /** Reports a field that is given and would have no effect. */
  void ignored(String name, String why) {
    if (has(name)) {
      invalid(name, name + " would be ignored: " + why + ".", "Remove it.");
    }
  }

  void require(String name, Code code, String fix) {
    if (!has(name)) {
      report(code, name, path(name) + " is not stated.", fix);
    }
  }

  Section section(String name) {
    return new Section(findings, path(name), line(name), value(name));
  }

  List<Section> sections(String name) {
    if (!(value(name) instanceof Node.Items list)) {
      if (has(name)) {
        invalid(name, name + " must be a list.", "Start each item with '- '.");
      }
      return List.of();
    }
    return IntStream.range(0, list.items().size())
        .mapToObj(
            i ->
                new Section(
                    findings,
                    path(name) + "[" + i + "]",
                    list.items().get(i).line(),
                    list.items().get(i)))
        .toList();
  }

  Optional<String> text(String name) {
    return has(name) ? scalar(name, value(name)).map(Node.Text::text) : Optional.empty();
  }

  private Optional<Node.Text> scalar(String name, Node node) {
    if (!(node instanceof Node.Text text)) {
      report(
          Code.DESIGN_CONTRACT_INVALID,
          name,
          node.line(),
          shown(name)
              + " has "
              + (node instanceof Node.Blank ? "a null or nothing" : "a list or fields")
              + " where a text belongs.",
          name.equals("columns")
              ? "Write each column between quotes, as \"id BIGINT NOT NULL\"."
              : "Write one text, between quotes.");
      return Optional.empty();
    } else if (name.equals("delimiter")) {
      return Optional.of(text);
    } else if (text.text().isBlank() || CONTROL.matcher(text.text().strip()).find()) {
      report(
          Code.DESIGN_CONTRACT_INVALID,
          name,
          node.line(),
          shown(name) + " is blank, or holds a line break or another control character.",
          "Write a plain text on one line.");
      return Optional.empty();
    }
    return Optional.of(new Node.Text(text.line(), text.text().strip()));
  }

  /** A list of texts, or one text with commas. */
  List<Node.Text> texts(String name) {
    if (!has(name)) {
      return List.of();
    }
    if (!(value(name) instanceof Node.Items list)) {
      return scalar(name, value(name)).stream()
          .flatMap(
              whole ->
                  Names.split(whole.text()).stream().map(part -> new Node.Text(whole.line(), part)))
          .toList();
    }
    List<Node.Text> texts = new ArrayList<>();
    for (Node item : list.items()) {
      scalar(name, item).ifPresent(text -> append(texts, text));
    }
    return texts;
  }

  /** Between brackets, YAML splits an unquoted DECIMAL(10,2) or bucket(16, id) at its comma. */
  private static void append(List<Node.Text> texts, Node.Text next) {
    int last = texts.size() - 1;
    if (last >= 0
        && texts.get(last).text().matches("[^()]*\\(\\s*\\d+")
        && next.text().contains(")")) {
      texts.set(
          last, new Node.Text(texts.get(last).line(), texts.get(last).text() + "," + next.text()));
    } else {
      texts.add(next);
    }
  }

  /** A choice that must be made; {@code unknown} leaves it open as well. */
  <E extends Enum<E>> Optional<E> answer(String name, Class<E> type, Code open, String question) {
    if (!has(name) || says(name, "unknown")) {
      report(open, name, path(name) + " is not stated: " + question, "Write " + words(type) + ".");
      return Optional.empty();
    }
    return choice(name, type);
  }

  boolean says(String name, String pattern) {
    return value(name) instanceof Node.Text text && token(text.text()).matches(pattern);
  }

  <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    return parsed(
        name,
        words(type),
        text ->
            Stream.of(type.getEnumConstants())
                .filter(constant -> word(constant).equals(token(text)))
                .findFirst());
  }

  Optional<Boolean> flag(String name) {
    return parsed(
        name,
        "true or false",
        text ->
            Optional.of(token(text))
                .filter(word -> word.matches("true|yes|on|false|no|off"))
                .map(word -> word.matches("true|yes|on")));
  }

  /** Leading zeros are refused, as some YAML readers take them for octal. */
  Optional<Long> count(String name, long most) {
    return parsed(
        name,
        "a whole number from 1 to " + most + ", in plain digits",
        text ->
            Optional.of(text)
                .filter(digits -> digits.matches("[1-9][0-9]{0,17}"))
                .map(Long::valueOf)
                .filter(count -> count <= most));
  }

  <T> Optional<T> parsed(String name, String wanted, Function<String, Optional<T>> parser) {
    Optional<String> text = text(name);
    Optional<T> value = text.flatMap(parser);
    if (text.isPresent() && value.isEmpty()) {
      invalid(name, name + " cannot have this value.", "Write " + wanted + ".");
    }
    return value;
  }

  static String token(String text) {
    return Names.fold(text.strip()).replace('-', '_').replace(' ', '_');
  }

  static String word(Enum<?> constant) {
    return Names.fold(constant.name());
  }

  private static String words(Class<? extends Enum<?>> type) {
    return Stream.of(type.getEnumConstants())
        .map(Section::word)
        .collect(joining(", "))
        .replaceFirst(", (\\w+)$", " or $1");
  }
}
