// Newtonsoft.Json takes a document to objects and back.
using System;
using System.Collections.Generic;
using Newtonsoft.Json;
using Newtonsoft.Json.Converters;
using Newtonsoft.Json.Linq;
using static Show;

enum Hand { Left, Right }

class Bowler {
    [JsonConstructor] public Bowler(string name) { Name = name; }
    [JsonProperty("name")] public string Name { get; }
    [JsonConverter(typeof(StringEnumConverter))] public Hand Hand { get; set; }
    public int[] Games;
    public decimal? Fee { get; set; }
    [JsonIgnore] public int Best => Games[0];
}

class League {
    public Guid Id;
    public DateTime Started { get; set; }
    public List<Bowler> Bowlers { get; } = new List<Bowler>();
    public Dictionary<string, double> Averages;
    public object Other;
}

static class Program {
    const string Document = @"{
        'Id': '0f8fad5b-d9cb-469f-a165-70867728950e', 'Started': '2001-02-03T04:05:06Z',
        'Bowlers': [{'name': 'Zo\u00eb \""Z\""', 'Hand': 'Left', 'Games': [180, 211], 'Fee': 7.50},
                    {'name': 'Al', 'Hand': 'Right', 'Games': [], 'Fee': null}],
        'Averages': {'home': 195.5, 'away': 1e-7},
        'Other': {'deep': [true, null, 123456789012345678901234567890]}}";

    static void Main() {
        League league = JsonConvert.DeserializeObject<League>(Document);
        string written = JsonConvert.SerializeObject(league, Formatting.Indented);
        Console.WriteLine(written);
        It(() => JToken.DeepEquals(JToken.Parse(Document), JToken.Parse(written)));
        It(() => (int)JObject.Parse(written).SelectToken("Bowlers[0].Games[1]"));
        var typed = new JsonSerializerSettings {TypeNameHandling = TypeNameHandling.All};
        string named = JsonConvert.SerializeObject(league.Bowlers, typed);
        It(() => All(named, JsonConvert.DeserializeObject(named, typed).GetType()));
        It(() => JsonConvert.DeserializeObject<League>("{'Bowlers': 3}"));
    }
}
