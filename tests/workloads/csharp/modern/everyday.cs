// What follows `dotnet new console`: interpolated strings, records, LINQ and collection expressions.
using System.Text;

List<Bowler> bowlers = [new("Ada", [180, 210, 195]), new("Bo", [150, 300, 120]), new Pro("Cy", [250, 240], 7)];
foreach (var (name, games) in bowlers.OrderByDescending(b => b.Average))
    Console.WriteLine($"{name,-5}|{games.Sum(),5}|{games.Average():F1}|{string.Join(", ", games)}");

int[] primes = [2, 3, 5, 7, 11, 13];
int[] more = [1, .. primes, 17];
List<int> evens = [.. more.Where(n => n % 2 == 0), 4, 6];
List<int> copied = [.. primes, .. evens];
IReadOnlyList<string> words = ["spare", "strike", "split"];
HashSet<char> letters = [.. "bowling"];
Console.WriteLine($"{more.Length} {evens[^1]} {copied.Count} {words[1]} {letters.Count} {primes.Contains(7)}");
Console.WriteLine(string.Join(' ', primes.Reverse()) + ' ' + primes.SequenceEqual(more[1..^1]));
DayOfWeek[] weekend = [DayOfWeek.Saturday, DayOfWeek.Sunday];
Console.WriteLine(weekend.Contains(DayOfWeek.Monday) + " " + weekend.SequenceEqual(weekend));

var lane = new Lane(3, true);
Console.WriteLine($"{lane} {lane with { Number = 4 }} {lane == new Lane(3, true)}");
Bowler twin = bowlers[2] with { Name = "Di" };
Console.WriteLine($"{twin.GetType().Name} {twin.Name} {((Pro)twin).Rank} {twin == bowlers[2]}");

var report = new StringBuilder();
foreach (var group in words.GroupBy(w => w[1]))
    report.Append($"{group.Key}:").AppendLine($"{group.Count(),2} {255:X4} {(object?)null}|");
report.AppendFormat("{0}{1}{2}{3}", 1, 2, 3, 4).AppendJoin('-', "a", "b");
Console.WriteLine(report);
Console.WriteLine("{0} {1} {2} {3}", 1, "two", 3.5, '4');
Console.WriteLine(string.Format("{0}{1}{2}{3}", 5, 6, 7, 8) + string.Join("+", 1, null, "b") + "a,b;c".Split(',', ';').Length);
Console.WriteLine(Path.Combine("a", "b", "c", "d", "e") + string.Concat("v", "w", "x", "y", "z"));
Console.WriteLine($$"""
    {"args": {{args.Length}}, "price": {{12.5m:N2}}}
    """);
Console.WriteLine($"{TimeSpan.FromDays(-2)} {TimeSpan.FromHours(25)} {TimeSpan.FromMinutes(61)} " +
                  $"{TimeSpan.FromSeconds(90)} {TimeSpan.FromMilliseconds(1500)}");
Console.WriteLine(Task.WhenAny(Task.Delay(-1), Task.CompletedTask).Result.IsCompleted);
Console.WriteLine(Task.WhenAny(new TaskCompletionSource<int>().Task, Task.FromResult(9)).Result.Result);

record Bowler(string Name, int[] Games)
{
    public double Average => Games.Average();
}
record Pro(string Name, int[] Games, int Rank) : Bowler(Name, Games);
readonly record struct Lane(int Number, bool Oiled);
