package io.lakegate.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH. Each step is tried until the page is ready for it. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final ChromeDriver driver;

  Browser(Path profile) throws IOException {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1440,1400",
                "--user-data-dir=" + Files.createDirectories(profile));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "WARNING"));
    options.setPageLoadTimeout(PATIENCE);
    // Given no driver, Selenium would download one.
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(onPath("chromedriver"))
            .withTimeout(PATIENCE)
            .build();
    driver = new ChromeDriver(service, options);
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
  }

  void open(String url) {
    driver.get(url);
  }

  void reload() {
    driver.navigate().refresh();
  }

  /** Sends keys to whatever has the focus. */
  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Replaces a field's text. */
  void type(String selector, String text) {
    eventually(() -> find(selector).sendKeys(Keys.chord(Keys.CONTROL, "a"), text));
  }

  void click(String selector) {
    eventually(() -> find(selector).click());
  }

  /** Presses the first button with the label, in the dialog if one is open. */
  void clickButton(String label) {
    String scope = count("dialog[open]") > 0 ? "//dialog" : "//main";
    By path = By.xpath(scope + "//button[normalize-space()='" + label + "' and not(@disabled)]");
    eventually(() -> driver.findElement(path).click());
  }

  /** Presses a dialog's button, and waits until that has closed it. */
  void confirm(String label) {
    awaitText("dialog[open]", label);
    clickButton(label);
    eventually(
        () -> assertThat(driver.findElements(By.tagName("dialog"))).as(this::page).isEmpty());
  }

  void awaitText(String selector, String... parts) {
    eventually(
        () -> {
          List<WebElement> found = driver.findElements(By.cssSelector(selector));
          assertThat(found.isEmpty() ? "" : textOf(found.get(0)))
              .as(() -> selector + " in: " + page())
              .contains(parts);
        });
  }

  void awaitCount(String selector, int expected) {
    eventually(() -> assertThat(count(selector)).as(selector).isEqualTo(expected));
  }

  int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  /** The errors and warnings since the last call: failed requests, exceptions, policy breaches. */
  List<String> takeComplaints() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  private String page() {
    return textOf(find("body"));
  }

  /** The browser's own text, since WebDriver's walks every element in a script. */
  private static String textOf(WebElement element) {
    return String.valueOf(element.getDomProperty("innerText")).replaceAll("\\s+", " ");
  }

  private WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  private static void eventually(ThrowingRunnable step) {
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step);
  }

  @Override
  public void close() {
    driver.quit();
  }
}
